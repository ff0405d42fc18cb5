# Android, with the NDK that an environment variable names or that an SDK contains.
file(GLOB installed $ENV{ANDROID_HOME}/ndk/* $ENV{HOME}/Android/Sdk/ndk/*)
list(SORT installed COMPARE NATURAL ORDER DESCENDING)
foreach(ndk IN ITEMS $ENV{ANDROID_NDK_HOME} $ENV{ANDROID_NDK_ROOT} ${installed})
  if(EXISTS ${ndk}/build/cmake/android.toolchain.cmake)
    include(${ndk}/build/cmake/android.toolchain.cmake)
    return()
  endif()
endforeach()
message(FATAL_ERROR "No Android NDK was found. Unpack r27 or later from https://developer.android.com/ndk/downloads "
                    "and set ANDROID_NDK_HOME to its folder, or build on the phone in Termux: docs/platforms/android.md")
