evtrace_component(output PROGRAM_ONLY
  USES sdk/common support etl
  LIBRARIES ${evtrace_fmt})
