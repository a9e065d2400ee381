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
