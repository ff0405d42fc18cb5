find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
gpucensus_test(probe gpucensus_probe opencv_core opencv_imgproc opencv_features2d)
target_include_directories(probe_tests SYSTEM PRIVATE ${OPENCV_HEADERS})

# Apart, so that a machine without the Toolkit shows it as skipped.
find_path(CUDA_HEADERS cuda.h PATHS /usr/local/cuda/include)
if(CUDA_HEADERS)
  target_include_directories(probe_tests SYSTEM PRIVATE ${CUDA_HEADERS})
endif()
add_test(NAME cuda_header COMMAND probe_tests --no-skip --test-suite=cuda.h)
set_tests_properties(cuda_header PROPERTIES SKIP_REGULAR_EXPRESSION "no cuda.h")
