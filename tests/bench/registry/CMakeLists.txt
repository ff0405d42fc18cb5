# Built by ./run alone.
add_executable(parse_rate EXCLUDE_FROM_ALL parse_rate.cpp)
target_link_libraries(parse_rate PRIVATE deps::json)
set_target_properties(parse_rate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
