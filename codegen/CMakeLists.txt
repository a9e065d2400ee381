evtrace_component(codegen PROGRAM_ONLY
  USES sdk/common support manifest
  LIBRARIES ${evtrace_fmt} EXPAT::EXPAT)
