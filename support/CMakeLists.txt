evtrace_component(support
  USES sdk/common
  LIBRARIES ${evtrace_fmt} Threads::Threads)
