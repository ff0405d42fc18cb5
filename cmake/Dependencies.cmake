# Every library: the installed package where it is suitable, else the pinned upstream release.
include(FetchContent)
find_package(Threads REQUIRED)

set(GPUCENSUS_HEADERS ${PROJECT_SOURCE_DIR}/.deps/include CACHE PATH
    "A folder with header-only packages that the system lacks")

# Defines deps::NAME for a header-only library. VERSION_PATTERN finds the version in HEADER, and a
# copy that is none of VERSIONS is passed over. INCLUDE is the header folder within the upstream source.
function(gpucensus_header_library name)
  cmake_parse_arguments(arg "" "HEADER;SUBFOLDER;VERSION_PATTERN;GIT;TAG;INCLUDE" "VERSIONS" ${ARGN})
  find_path(folder ${arg_HEADER} HINTS ${GPUCENSUS_HEADERS} PATHS /usr/include
            PATH_SUFFIXES ${arg_SUBFOLDER} NO_CACHE CMAKE_FIND_ROOT_PATH_BOTH)
  if(folder AND arg_VERSIONS)
    file(STRINGS ${folder}/${arg_HEADER} line REGEX "${arg_VERSION_PATTERN}")
    string(REGEX MATCH "${arg_VERSION_PATTERN}" line "${line}")
    if(NOT "${CMAKE_MATCH_1}" IN_LIST arg_VERSIONS)
      list(JOIN arg_VERSIONS " or " tested)
      message(NOTICE "Not using ${name} ${CMAKE_MATCH_1} in ${folder}: only ${tested} has been tested")
      set(folder NOTFOUND)
    endif()
  endif()
  if(NOT folder)
    message(STATUS "Fetching ${name} ${arg_TAG} from ${arg_GIT}")
    FetchContent_Declare(${name} GIT_REPOSITORY ${arg_GIT} GIT_TAG ${arg_TAG} SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${name})
    set(folder ${${name}_SOURCE_DIR}/${arg_INCLUDE})
  endif()
  # A cross-compiler must see this library without seeing this machine's other headers.
  if(CMAKE_CROSSCOMPILING AND folder MATCHES "^/usr(/local)?/include/?$")
    string(REGEX MATCH "^[^/]+" entry ${arg_HEADER})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/headers)
    file(CREATE_LINK ${folder}/${entry} ${PROJECT_BINARY_DIR}/headers/${entry} SYMBOLIC)
    set(folder ${PROJECT_BINARY_DIR}/headers)
  endif()
  add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::${name} INTERFACE ${folder})
endfunction()

gpucensus_header_library(json HEADER nlohmann/json.hpp
  GIT https://github.com/nlohmann/json TAG v3.11.3 INCLUDE include)
gpucensus_header_library(fmt HEADER fmt/format.h
  GIT https://github.com/fmtlib/fmt TAG 10.2.1 INCLUDE include)
# As a header-only library, fmt adds two seconds to every file that uses it, so known versions are compiled once.
get_target_property(fmt_headers deps::fmt INTERFACE_INCLUDE_DIRECTORIES)
file(STRINGS ${fmt_headers}/fmt/core.h fmt_is_known REGEX "define FMT_VERSION (9|10)....$")
if(fmt_is_known)
  add_library(fmt_library STATIC cmake/fmt_library.cpp)
  target_include_directories(fmt_library SYSTEM PRIVATE ${fmt_headers})
  target_link_libraries(deps::fmt INTERFACE fmt_library)
else()
  target_compile_definitions(deps::fmt INTERFACE FMT_HEADER_ONLY)
endif()
gpucensus_header_library(cli11 HEADER CLI/CLI.hpp
  GIT https://github.com/CLIUtils/CLI11 TAG v2.4.2 INCLUDE include)

# server/http/httplib_adapter.hpp relies on this library's internals, so list a version only after it has passed the
# tests. The tag is 0.53.1, and scripts/setup installs 0.43.2. Only the header is used, so no codec is compiled in.
if(GPUCENSUS_SERVER OR GPUCENSUS_HTTP)
  gpucensus_header_library(httplib HEADER httplib.h
    VERSION_PATTERN "define CPPHTTPLIB_VERSION \"([0-9.]+)\"" VERSIONS 0.43.2 0.53.1
    GIT https://github.com/yhirose/cpp-httplib TAG b8fe69e4e892ec394ca8de27ab2fe219008690b6 INCLUDE .)
  target_link_libraries(deps::httplib INTERFACE Threads::Threads)
endif()

# Linked statically, so that the probe stays one file to copy.
if(GPUCENSUS_XML)
  add_library(deps::pugixml INTERFACE IMPORTED GLOBAL)
  find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml)
  find_path(PUGIXML_HEADERS pugixml.hpp)
  if(PUGIXML_LIBRARY AND PUGIXML_HEADERS)
    target_include_directories(deps::pugixml INTERFACE ${PUGIXML_HEADERS})
    target_link_libraries(deps::pugixml INTERFACE ${PUGIXML_LIBRARY})
  else()
    gpucensus_header_library(pugixml_source HEADER pugixml.cpp
      GIT https://github.com/zeux/pugixml TAG v1.14 INCLUDE src)
    target_link_libraries(deps::pugixml INTERFACE deps::pugixml_source)
    target_compile_definitions(deps::pugixml INTERFACE PUGIXML_HEADER_ONLY)
  endif()
endif()

# The archives are named here, since FindOpenSSL's targets are the shared libraries that a server should use.
if(GPUCENSUS_PROBE AND GPUCENSUS_HTTP)
  find_library(STATIC_SSL NAMES libssl.a ssl)
  find_library(STATIC_CRYPTO NAMES libcrypto.a crypto)
  find_path(OPENSSL_3_HEADERS openssl/core.h)
  if(NOT STATIC_SSL OR NOT STATIC_CRYPTO OR NOT OPENSSL_3_HEADERS)
    message(FATAL_ERROR "Submitting needs OpenSSL 3 (libssl-dev). Install it, or pass -DGPUCENSUS_HTTP=OFF")
  endif()
  add_library(deps::static_openssl INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::static_openssl INTERFACE ${OPENSSL_3_HEADERS})
  target_link_libraries(deps::static_openssl INTERFACE ${STATIC_SSL} ${STATIC_CRYPTO} ${CMAKE_DL_LIBS})
  # Newer distributions build OpenSSL with these. The linker ignores an archive that is not needed.
  find_library(STATIC_ZSTD libzstd.a)
  find_library(STATIC_ZLIB libz.a)
  find_library(STATIC_JITTER libjitterentropy.a)
  foreach(archive IN ITEMS ${STATIC_ZSTD} ${STATIC_ZLIB} ${STATIC_JITTER})
    if(archive)
      target_link_libraries(deps::static_openssl INTERFACE ${archive})
    endif()
  endforeach()
endif()

if(GPUCENSUS_PROBE)
  gpucensus_header_library(opencl HEADER CL/cl_ext.h
    GIT https://github.com/KhronosGroup/OpenCL-Headers TAG v2023.02.06 INCLUDE .)
  target_compile_definitions(deps::opencl INTERFACE CL_TARGET_OPENCL_VERSION=300
    CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  gpucensus_header_library(xxhash HEADER xxhash.h
    GIT https://github.com/Cyan4973/xxHash TAG v0.8.2 INCLUDE .)
  gpucensus_header_library(stb HEADER stb_image.h SUBFOLDER stb
    GIT https://github.com/nothings/stb TAG f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31 INCLUDE .)
endif()

if(GPUCENSUS_SERVER)
  gpucensus_header_library(inja HEADER inja/inja.hpp
    GIT https://github.com/pantor/inja TAG v3.5.0 INCLUDE include)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  find_package(SQLite3 3.37 REQUIRED)

  find_library(ZSTD_LIBRARY zstd REQUIRED)
  find_path(ZSTD_HEADERS zstd.h REQUIRED)
  add_library(deps::zstd INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::zstd INTERFACE ${ZSTD_HEADERS})
  target_link_libraries(deps::zstd INTERFACE ${ZSTD_LIBRARY})

  # A conda prefix on the PATH is ignored, because its package would tie the server to that folder.
  find_package(SQLiteCpp QUIET NO_SYSTEM_ENVIRONMENT_PATH)
  if(NOT SQLiteCpp_FOUND)
    message(STATUS "Fetching SQLiteCpp 3.3.3")
    foreach(option IN ITEMS INTERNAL_SQLITE RUN_CPPLINT RUN_CPPCHECK INSTALL)
      set(SQLITECPP_${option} OFF CACHE BOOL "")
    endforeach()
    FetchContent_Declare(SQLiteCpp GIT_REPOSITORY https://github.com/SRombauts/SQLiteCpp GIT_TAG 3.3.3)
    FetchContent_MakeAvailable(SQLiteCpp)
  endif()
endif()

if(GPUCENSUS_TESTS)
  gpucensus_header_library(doctest HEADER doctest/doctest.h
    GIT https://github.com/doctest/doctest TAG v2.4.11 INCLUDE .)
endif()
