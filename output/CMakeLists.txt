evtrace_component(output PROGRAM_ONLY
  USES sdk/common base support etl
  LIBRARIES ${evtrace_fmt})
evtrace_optimise_less(evtrace_output)
