# Stands in for the NDK: Clang and libc++ as a cross-compiler, but for this machine and its C library.
# Version 16 is older than any NDK's that the project names, so nothing newer can slip in.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_CXX_COMPILER clang++-16)
cmake_path(SET llvm NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../../../.deps/libcxx/usr/lib/llvm-16)
set(CMAKE_CXX_FLAGS_INIT "-stdlib++-isystem ${llvm}/include/c++/v1 -Qunused-arguments")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-stdlib=libc++ -static-libstdc++ -L${llvm}/lib")
set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

if(ANDROID_ABI)
  message(STATUS "As if for ${ANDROID_ABI} on ${ANDROID_PLATFORM}, with ${ANDROID_STL}; 16 KiB pages: ${ANDROID_SUPPORT_FLEXIBLE_PAGE_SIZES}")
endif()
