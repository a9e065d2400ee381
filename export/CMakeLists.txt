evtrace_component(export PROGRAM_ONLY
  USES sdk/common support etl manifest decoder analysis
  LIBRARIES ${evtrace_fmt})

include(report/page.cmake)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
evtrace_write_page_template(${page})
target_sources(evtrace_export PRIVATE ${page})
set_source_files_properties(${page} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)

if(SQLite3_FOUND)
  target_include_directories(evtrace_export SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
  target_link_libraries(evtrace_export PRIVATE ${SQLite3_LIBRARIES})
  target_compile_definitions(evtrace_export INTERFACE EVTRACE_HAS_SQLITE)
else()
  get_target_property(sources evtrace_export SOURCES)
  list(FILTER sources EXCLUDE REGEX "/sqlite/[a-z_]+\\.cpp$")
  set_target_properties(evtrace_export PROPERTIES SOURCES "${sources}")
endif()
