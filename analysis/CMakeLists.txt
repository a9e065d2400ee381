evtrace_component(analysis PROGRAM_ONLY
  USES sdk/common sdk/shm sdk/linux support etl manifest decoder
  LIBRARIES ${evtrace_fmt})
