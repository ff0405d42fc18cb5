# These visit the real server's pages: `pages` in Chromium, and `links` with plain requests.
foreach(name IN ITEMS pages links)
  add_test(NAME browser_${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js $<TARGET_FILE:gpucensus-server>)
  set_tests_properties(browser_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400)
endforeach()
