evtrace_component(export PROGRAM_ONLY
  USES sdk/common sdk/shm sdk/linux support etl manifest decoder analysis
  LIBRARIES ${evtrace_fmt})
