evtrace_component(codegen PROGRAM_ONLY
  USES sdk/common base support output manifest
  LIBRARIES ${evtrace_fmt} EXPAT::EXPAT)
evtrace_optimise_less(evtrace_codegen)
