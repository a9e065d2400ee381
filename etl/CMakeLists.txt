evtrace_component(etl
  USES sdk/common base support
  LIBRARIES ${evtrace_fmt} zstd)
