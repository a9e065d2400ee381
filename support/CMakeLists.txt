evtrace_component(support
  USES sdk/common sdk/shm sdk/linux
  LIBRARIES ${evtrace_fmt} Threads::Threads)
