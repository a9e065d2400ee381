evtrace_component(writer
  USES sdk/common sdk/shm base support etl manifest
  LIBRARIES ${evtrace_fmt})
