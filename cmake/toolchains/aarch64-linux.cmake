# 64-bit Arm Linux. conda-forge's compiler, which scripts/setup fetches, links against glibc 2.17, so that the
# probe also starts on a Jetson's Ubuntu 18.04. With the distribution's compiler, it needs that distribution's glibc.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
find_program(CMAKE_CXX_COMPILER NAMES aarch64-conda-linux-gnu-g++ aarch64-linux-gnu-g++
             HINTS ${CMAKE_CURRENT_LIST_DIR}/../../.deps/aarch64-linux/bin REQUIRED)
