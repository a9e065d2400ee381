include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/evtrace)
install(TARGETS evtrace_cli EXPORT evtrace)
install(EXPORT evtrace NAMESPACE evtrace:: FILE evtrace-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(evtrace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/evtrace-config.cmake codegen/evtrace-functions.cmake
              ${PROJECT_BINARY_DIR}/evtrace-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# For pkg-config: evtrace is the SDK alone, and the others add their libraries to it.
set(manifest_libraries "-levtrace_manifest -levtrace_etl -levtrace_support -lpugixml -lfmt -pthread")
set(libraries_of_evtrace "-levtrace_sdk")
set(libraries_of_evtrace-manifest "${manifest_libraries} -levtrace_sdk")
set(libraries_of_evtrace-session "-levtrace_session ${manifest_libraries} -levtrace_sdk")
set(libraries_of_evtrace-decoder "-levtrace_decoder ${manifest_libraries} -ldw -lelf -levtrace_sdk")
set(libraries_of_evtrace-watch "-levtrace_watch -levtrace_sdk -pthread -Wl,-z,nodelete")
file(RELATIVE_PATH to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
foreach(package evtrace evtrace-session evtrace-decoder evtrace-watch evtrace-manifest)
  set(libraries ${libraries_of_${package}})
  configure_file(cmake/evtrace.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The evtrace authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libboost1.81-dev | libboost-dev (>= 1.81), libfmt-dev, libpugixml-dev, libdw-dev")
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
