file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(evtrace_cli ${sources})
add_executable(evtrace::cli ALIAS evtrace_cli)
set_target_properties(evtrace_cli PROPERTIES
  OUTPUT_NAME evtrace
  EXPORT_NAME cli
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
evtrace_warnings(evtrace_cli)
target_compile_definitions(evtrace_cli PRIVATE EVTRACE_VERSION="${PROJECT_VERSION}")
evtrace_uses(evtrace_cli
  cli sdk/common sdk/shm sdk/linux support etl manifest session decoder archive analysis export codegen)
target_link_libraries(evtrace_cli PRIVATE ${evtrace_fmt} CLI11::CLI11)
