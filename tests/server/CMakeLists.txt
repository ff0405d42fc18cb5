gpucensus_test(server gpucensus_server)

# These drive the real server from Node.js.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.js)
list(REMOVE_ITEM scripts end_to_end_test.js)
foreach(script IN LISTS scripts)
  string(REPLACE _test.js "" name ${script})
  add_test(NAME server_${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:gpucensus-server>)
  set_tests_properties(server_${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

if(GPUCENSUS_PROBE AND GPUCENSUS_HTTP)
  add_test(NAME end_to_end COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end_test.js
           $<TARGET_FILE:gpucensus-server> $<TARGET_FILE:gpucensus>)
endif()
