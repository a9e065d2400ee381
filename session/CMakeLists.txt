evtrace_component(session
  USES sdk/common sdk/shm sdk/linux base support etl manifest writer
  LIBRARIES ${evtrace_fmt})
