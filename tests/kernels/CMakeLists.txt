# One suite runs on each kind of device; a kind that this machine lacks shows as skipped.
gpucensus_test_program(kernels gpucensus_probe)
foreach(kind IN ITEMS opencl-cpu opencl-gpu cuda)
  add_test(NAME kernels_${kind} COMMAND kernels_tests --test-suite=device)
  set_tests_properties(kernels_${kind} PROPERTIES ENVIRONMENT GPUCENSUS_TEST_DEVICE=${kind})
endforeach()
set_tests_properties(kernels_opencl-gpu kernels_cuda PROPERTIES SKIP_RETURN_CODE 77)

find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind REQUIRED)
add_test(NAME kernels_oclgrind COMMAND kernels_tests --test-suite=oclgrind)
# It cannot run all that LLVM makes when it optimises or inlines.
set(checks OCLGRIND_DATA_RACES=1 OCLGRIND_LOCAL_MEM_SIZE=49152 OCLGRIND_NUM_THREADS=1
           "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -Dalways_inline=unused")
set_tests_properties(kernels_oclgrind PROPERTIES ENVIRONMENT
  "GPUCENSUS_OPENCL_LIBRARY=${OCLGRIND_ICD};GPUCENSUS_TEST_DEVICE=opencl;OCLGRIND_LOG=oclgrind.log;${checks}")

# Mesa's compiler is the one on most boards with open drivers. scripts/test-drivers surveys two more.
add_test(NAME survey_rusticl COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-driver rusticl
                                     node ${CMAKE_CURRENT_SOURCE_DIR}/survey_test.js $<TARGET_FILE:gpucensus>)
set_tests_properties(survey_rusticl PROPERTIES ENVIRONMENT GPUCENSUS_NO_FETCH=1 SKIP_RETURN_CODE 77)
