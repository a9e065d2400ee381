evtrace_component(views PROGRAM_ONLY
  USES sdk/common base support etl manifest decoder index analysis
  LIBRARIES ${evtrace_fmt})

include(report/page.cmake)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
evtrace_write_page_template(${page})
target_sources(evtrace_views PRIVATE ${page})
set_source_files_properties(${page} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
