# One doctest program per folder. Programs find the built binaries and the source tree through definitions.
add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC deps::doctest gpucensus_schema)
target_compile_definitions(test_main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  GPUCENSUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GPUCENSUS_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(test_main PUBLIC -O0) # tests compile faster, and what they call is optimised

# gpucensus_test_program(NAME LIBRARY...) builds every .cpp of the current folder into one test program.
function(gpucensus_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_main ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# The same, run whole as one test.
function(gpucensus_test name)
  gpucensus_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_subdirectory(schema)
add_subdirectory(fuzz)
if(GPUCENSUS_SERVER)
  add_subdirectory(server)
  add_subdirectory(browser)
endif()
if(GPUCENSUS_PROBE)
  add_subdirectory(fakes)
  add_subdirectory(faults)
  add_subdirectory(probe)
  add_subdirectory(kernels)
  add_subdirectory(submit)
  add_subdirectory(commands)
  add_subdirectory(bench/kernels)
endif()
if(GPUCENSUS_PROBE AND GPUCENSUS_LAYER)
  add_subdirectory(capture)
endif()
if(GPUCENSUS_PROBE AND GPUCENSUS_SERVER)
  add_subdirectory(package)
endif()
