evtrace_component(export PROGRAM_ONLY
  USES sdk/common support etl manifest decoder analysis
  LIBRARIES ${evtrace_fmt})
