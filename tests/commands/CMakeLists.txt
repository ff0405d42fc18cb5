# These drive the real probe from Node.js, whose HTTP and TLS servers stand in for a registry.
foreach(name IN ITEMS apply check compare info run submit)
  add_test(NAME ${name}_command COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js $<TARGET_FILE:gpucensus>)
endforeach()
