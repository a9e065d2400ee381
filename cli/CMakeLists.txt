file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(evtrace_cli ${sources})
add_executable(evtrace::cli ALIAS evtrace_cli)
set_target_properties(evtrace_cli PROPERTIES
  OUTPUT_NAME evtrace
  EXPORT_NAME cli
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
evtrace_warnings(evtrace_cli)
target_compile_definitions(evtrace_cli PRIVATE EVTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(evtrace_cli PRIVATE
  evtrace_codegen_internals evtrace_decoder_internals evtrace_session_internals CLI11::CLI11)
