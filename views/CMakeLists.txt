evtrace_component(views PROGRAM_ONLY
  USES sdk/common base support etl manifest decoder index analysis
  LIBRARIES ${evtrace_fmt})

include(report/page.cmake)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
evtrace_write_page_template(${page})
evtrace_generated_source(evtrace_views ${page})
