evtrace_component(analysis PROGRAM_ONLY
  USES sdk/common base support etl manifest decoder index
  LIBRARIES ${evtrace_fmt})
