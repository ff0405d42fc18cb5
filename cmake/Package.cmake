# What `cmake --install` installs, and CPack's packages: a .deb and a .tar.gz for each of the two programs.
include(GNUInstallDirs)

function(gpucensus_install program component)
  install(TARGETS ${program} COMPONENT ${component})
  install(FILES cmake/package/completion.bash RENAME ${program} COMPONENT ${component}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${program} COMPONENT ${component}
          FILES_MATCHING PATTERN *.md PATTERN images EXCLUDE)
endfunction()

if(GPUCENSUS_PROBE)
  gpucensus_install(gpucensus probe)
  list(APPEND CPACK_COMPONENTS_ALL probe)
endif()
if(GPUCENSUS_SERVER)
  gpucensus_install(gpucensus-server server)
  install(FILES cmake/package/gpucensus-server.service DESTINATION lib/systemd/system COMPONENT server)
  list(APPEND CPACK_COMPONENTS_ALL server)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "gpucensus maintainers" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

string(TOLOWER ${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} edition)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_PROBE_FILE_NAME gpucensus-${edition})
set(CPACK_ARCHIVE_SERVER_FILE_NAME gpucensus-server-${edition})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PROBE_PACKAGE_NAME gpucensus)
set(CPACK_DEBIAN_PROBE_DESCRIPTION "The probe: surveys OpenCL and CUDA devices with kernels whose output is checked.")
set(CPACK_DEBIAN_PROBE_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1, ca-certificates")
set(CPACK_DEBIAN_PROBE_PACKAGE_SUGGESTS opencl-icd)
set(CPACK_DEBIAN_SERVER_PACKAGE_NAME gpucensus-server)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The registry: collects the probe's reports, and serves the list of devices.")
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_LIST_DIR}/package/postinst ${CMAKE_CURRENT_LIST_DIR}/package/prerm)
include(CPack)
