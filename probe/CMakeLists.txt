file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$|/probe/layer/[^/]*$")
add_library(gpucensus_probe STATIC ${sources})
target_link_libraries(gpucensus_probe PUBLIC gpucensus_schema deps::opencl deps::stb Threads::Threads ${CMAKE_DL_LIBS})

if(GPUCENSUS_HTTP)
  target_link_libraries(gpucensus_probe PRIVATE deps::httplib deps::static_openssl)
  # It waits for the network, so it is compiled for size, which also takes half the time.
  set_source_files_properties(submit/http.cpp PROPERTIES COMPILE_DEFINITIONS GPUCENSUS_HTTP COMPILE_OPTIONS -Os)
endif()

target_link_libraries(gpucensus_probe PRIVATE deps::xxhash)

include(Kernels.cmake)

add_executable(gpucensus cli/main.cpp)
target_link_libraries(gpucensus PRIVATE gpucensus_probe deps::cli11)
option(GPUCENSUS_STATIC_RUNTIME "Link the C++ library into the probe, so that it is one file to copy" ON)
if(GPUCENSUS_STATIC_RUNTIME)
  set(static_runtime -static-libstdc++ $<$<CXX_COMPILER_ID:GNU>:-static-libgcc>)
endif()
target_link_options(gpucensus PRIVATE ${static_runtime})

if(GPUCENSUS_LAYER)
  add_subdirectory(layer)
endif()
