evtrace_component(support USES sdk LIBRARIES ${evtrace_fmt} Threads::Threads)
