# Ordinary OpenCL programs, captured by the real probe and layer.
function(gpucensus_program_to_capture name)
  add_executable(${name}_program ${name}_program.cpp)
  target_link_libraries(${name}_program PRIVATE deps::opencl OpenCL Threads::Threads ${ARGN})
  target_compile_options(${name}_program PRIVATE -O0)
  set_target_properties(${name}_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

gpucensus_program_to_capture(scenes)
gpucensus_program_to_capture(clblast clblast)
gpucensus_program_to_capture(opencv opencv_core opencv_imgproc)
target_include_directories(opencv_program SYSTEM PRIVATE ${OPENCV_HEADERS})

foreach(name IN ITEMS scenes libraries)
  add_test(NAME capture_${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js
           $<TARGET_FILE:gpucensus> ${PROJECT_BINARY_DIR}/fakes ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
