gpucensus_test(server gpucensus_server)

# These drive the real server from Node.js.
foreach(name IN ITEMS access allowlist catalog durability fixture queries rebuild submission transport)
  add_test(NAME server_${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js $<TARGET_FILE:gpucensus-server>)
  set_tests_properties(server_${name} PROPERTIES TIMEOUT 300)
endforeach()

if(GPUCENSUS_PROBE AND GPUCENSUS_HTTP)
  add_test(NAME end_to_end COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end_test.js
           $<TARGET_FILE:gpucensus-server> $<TARGET_FILE:gpucensus>)
endif()
