evtrace_component(codegen PROGRAM_ONLY
  USES sdk/common sdk/shm sdk/linux support manifest
  LIBRARIES ${evtrace_fmt} EXPAT::EXPAT)
