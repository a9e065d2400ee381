evtrace_component(index PROGRAM_ONLY
  USES sdk/common base support etl manifest decoder
  LIBRARIES ${evtrace_fmt})
