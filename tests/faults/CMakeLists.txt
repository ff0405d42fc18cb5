# The real probe on the drivers, phones and boards of tests/fakes.
file(GLOB scripts CONFIGURE_DEPENDS *_test.js)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${name})
  add_test(NAME faults_${name} COMMAND node ${script} $<TARGET_FILE:gpucensus> ${PROJECT_BINARY_DIR}/fakes)
endforeach()
