# Shortens the build of every target, since most of a small file's time goes to the standard library's headers.
option(GPUCENSUS_BATCH "Compile each folder as one unit: quickest from clean, but an edit recompiles its folder" ON)

# Without this, ccache does not cache any file that uses a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()

function(gpucensus_shorten_target target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(options) # CMake leaves such a file out of its batch, and the precompiled header may not fit it
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    elseif(GPUCENSUS_BATCH)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} batch)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${batch})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GPUCENSUS_BATCH} UNITY_BUILD_MODE GROUP)

  list(LENGTH sources count)
  if(NOT GPUCENSUS_BATCH AND count GREATER 5) # otherwise precompiling saves next to nothing
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory> <mutex> <optional>
      <random> <set> <span> <sstream> <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)
    # With a precompiled <string>, GCC 12 sees an overrun wherever a long string is moved. Batches keep the warning.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
  endif()
endfunction()

# Call it once the targets of FOLDER and below are complete.
function(gpucensus_shorten_build folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "UTILITY|INTERFACE_LIBRARY")
      gpucensus_shorten_target(${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    gpucensus_shorten_build(${child})
  endforeach()
endfunction()
