evtrace_component(analysis PROGRAM_ONLY
  USES sdk/common support etl manifest decoder index
  LIBRARIES ${evtrace_fmt})
