# Embeds the kernels' source and, where nvcc is present, their CUDA modules.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS *.h)
gpucensus_embed(gpucensus_probe kernel_files ${kernels} ${kernel_headers})

option(GPUCENSUS_EMBED_CUDA "Compile the CUDA kernels ahead of time where nvcc is present" ON)
set(modules "")
if(GPUCENSUS_EMBED_CUDA AND NOT ANDROID)
  find_program(GPUCENSUS_NVCC nvcc PATHS /usr/local/cuda/bin NO_CMAKE_FIND_ROOT_PATH)
endif()
if(GPUCENSUS_EMBED_CUDA AND GPUCENSUS_NVCC)
  execute_process(COMMAND ${GPUCENSUS_NVCC} --version OUTPUT_VARIABLE about)
  string(REGEX MATCH "release ([0-9]+)" about "${about}")
  if(CMAKE_MATCH_1 GREATER_EQUAL 12)
    set(includes ${kernel_headers})
    list(TRANSFORM includes REPLACE "^(.*)/[^/]*$" "-I\\1")
    list(REMOVE_DUPLICATES includes)
    foreach(kernel IN LISTS kernels)
      get_filename_component(name ${kernel} NAME_WE)
      set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
      # Cards after sm_90 take its PTX, which has the packed-pixel instructions.
      add_custom_command(OUTPUT ${module} DEPENDS ${kernel} DEPFILE ${module}.d VERBATIM
        COMMAND ${GPUCENSUS_NVCC} -x cu -fatbin -w -include cuda_prelude.h ${includes} -MD -MF ${module}.d
                -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=[sm_90,compute_90]
                ${kernel} -o ${module}
        COMMENT "Compiling ${name} for CUDA")
      list(APPEND modules ${module})
    endforeach()
  else()
    message(STATUS "nvcc is older than CUDA 12: kernels will be compiled by NVRTC at run time")
  endif()
endif()
gpucensus_embed(gpucensus_probe cuda_modules ${modules})
