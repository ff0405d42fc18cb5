# What is shipped around the programs. scripts/release-check tries the rest, in clean roots.
add_test(NAME package COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/package_test.js ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND})

find_program(GPUCENSUS_CADDY caddy HINTS ${PROJECT_SOURCE_DIR}/.deps/caddy/usr/bin)
add_test(NAME caddy COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/caddy_test.js $<TARGET_FILE:gpucensus-server> ${GPUCENSUS_CADDY})
if(NOT GPUCENSUS_CADDY)
  set_tests_properties(caddy PROPERTIES DISABLED ON)
endif()
