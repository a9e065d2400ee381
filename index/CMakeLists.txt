evtrace_component(index PROGRAM_ONLY
  USES sdk/common support etl manifest decoder
  LIBRARIES ${evtrace_fmt})
