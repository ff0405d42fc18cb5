# The OpenCL loader layer of `gpucensus capture`. The probe finds it at ../lib/gpucensus, built or installed.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpucensus_layer MODULE ${sources})
target_include_directories(gpucensus_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gpucensus_layer PRIVATE deps::opencl deps::json Threads::Threads)
target_link_options(gpucensus_layer PRIVATE ${static_runtime}
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(gpucensus_layer PROPERTIES
  PREFIX "" OUTPUT_NAME capture-layer LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpucensus)
