evtrace_component(etl
  USES sdk/common support
  LIBRARIES ${evtrace_fmt})
