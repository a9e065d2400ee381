evtrace_component(etl
  USES sdk/common sdk/shm sdk/linux support
  LIBRARIES ${evtrace_fmt})
