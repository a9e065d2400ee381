evtrace_component(codegen USES manifest)
