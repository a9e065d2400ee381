evtrace_component(codegen USES manifest LIBRARIES EXPAT::EXPAT)
