cmake_minimum_required(VERSION 3.22)
project(gpucensus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Where GPU compute code runs correctly, and how fast")

option(GPUCENSUS_PROBE "Build the probe" ON)
option(GPUCENSUS_SERVER "Build the registry" ON)
option(GPUCENSUS_HTTP "Let the probe submit reports, with cpp-httplib and OpenSSL" ON)
option(GPUCENSUS_XML "Import clpeak's XML, with pugixml" ON)
option(GPUCENSUS_LAYER "Build the OpenCL layer that `gpucensus capture` needs" ON)
option(GPUCENSUS_TESTS "Build the tests" OFF)
option(GPUCENSUS_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/BuildTime.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# Set after the dependencies, so that a fetched one keeps its own warnings.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${GPUCENSUS_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-restrict -Wno-psabi) # GCC 12's false alarm on std::string; an Arm ABI note
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  add_compile_options(-ffp-contract=off) # so that references and seeded inputs round as they do on a PC
endif()

add_subdirectory(schema)
gpucensus_shorten_build(schema)
if(GPUCENSUS_PROBE)
  add_subdirectory(probe)
  gpucensus_shorten_build(probe)
endif()
if(GPUCENSUS_SERVER)
  add_subdirectory(server)
  gpucensus_shorten_build(server)
endif()
if(GPUCENSUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  gpucensus_shorten_build(tests)
endif()
include(cmake/Package.cmake)
