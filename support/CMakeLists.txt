evtrace_component(support
  USES sdk/common base
  LIBRARIES ${evtrace_fmt} Threads::Threads)
