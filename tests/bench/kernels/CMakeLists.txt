# Built on request, where the Toolkit has NPP: cmake --build build --target beside_nvidia
add_library(beside_nvidia_objects OBJECT EXCLUDE_FROM_ALL beside_nvidia.cpp)
target_link_libraries(beside_nvidia_objects PUBLIC gpucensus_probe)

find_path(GPUCENSUS_NPP include/npp.h PATHS /usr/local/cuda DOC "The folder that holds NPP's include and lib")
if(GPUCENSUS_NVCC AND GPUCENSUS_NPP)
  get_filename_component(toolkit ${GPUCENSUS_NVCC}/../.. ABSOLUTE)
  add_custom_command(OUTPUT peers.o DEPENDS peers.cu peers.hpp VERBATIM
    COMMAND ${GPUCENSUS_NVCC} -c -O2 -std=c++17 -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=sm_90
            -I${PROJECT_SOURCE_DIR} -Xcompiler -idirafter,${GPUCENSUS_NPP}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/peers.cu -o peers.o)
  add_executable(beside_nvidia EXCLUDE_FROM_ALL peers.o)
  target_link_directories(beside_nvidia PRIVATE ${toolkit}/lib64 ${GPUCENSUS_NPP}/lib)
  target_link_libraries(beside_nvidia PRIVATE beside_nvidia_objects cudart_static nppif nppig nppim nppist nppc rt)
endif()

# Built on request: cmake --build build --target beside_textbook
add_executable(beside_textbook EXCLUDE_FROM_ALL beside_textbook.cpp)
target_link_libraries(beside_textbook PRIVATE gpucensus_probe)
target_compile_definitions(beside_textbook PRIVATE GPUCENSUS_TEXTBOOK="${CMAKE_CURRENT_SOURCE_DIR}/textbook.cl")
