evtrace_component(decoder
  USES sdk/common base support etl manifest
  LIBRARIES ${evtrace_fmt} dw elf)

include(text/status_names.cmake)
set(status_names ${CMAKE_CURRENT_BINARY_DIR}/status_name_lines.cpp)
evtrace_write_status_names(${status_names})
target_sources(evtrace_decoder PRIVATE ${status_names})
set_source_files_properties(${status_names} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
