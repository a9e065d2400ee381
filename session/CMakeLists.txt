evtrace_component(session
  USES sdk/common sdk/shm sdk/linux support etl manifest
  LIBRARIES ${evtrace_fmt})
