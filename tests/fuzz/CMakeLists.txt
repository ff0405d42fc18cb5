gpucensus_test(fuzz)

# Built by scripts/fuzz alone, with Clang.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer/main.cpp targets.cpp)
target_link_libraries(fuzzer PRIVATE gpucensus_schema)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
