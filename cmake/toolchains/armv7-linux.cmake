# 32-bit Arm Linux with hardware floating point, by the distribution's cross-compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(CMAKE_CXX_COMPILER arm-linux-gnueabihf-g++)
# Without it readdir and stat fail on file systems with large inode numbers.
set(CMAKE_CXX_FLAGS_INIT -D_FILE_OFFSET_BITS=64)
