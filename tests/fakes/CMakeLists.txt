# Stand-ins for drivers. Each reads what to get wrong from a file beside it (faults.hpp), so a test copies
# one under the name it needs.
function(gpucensus_fake name)
  add_library(fake_${name} MODULE ${ARGN})
  target_include_directories(fake_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fake_${name} PRIVATE deps::opencl ${CMAKE_DL_LIBS})
  target_compile_options(fake_${name} PRIVATE -O0)
  target_link_options(fake_${name} PRIVATE -Wl,-Bsymbolic)
  set_target_properties(fake_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes)
endfunction()

gpucensus_fake(opencl opencl_devices.cpp opencl_work.cpp misreading.cpp opencl_defaults.cpp faults.cpp)
gpucensus_fake(cuda cuda.cpp cuda_defaults.cpp faults.cpp)
gpucensus_fake(pixel pixel_shim.cpp)
gpucensus_fake(sphal sphal.cpp)

# It is the linker that prefers a fake's own calls to these.
set_source_files_properties(opencl_defaults.cpp cuda_defaults.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
