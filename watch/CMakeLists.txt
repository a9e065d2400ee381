evtrace_component(watch USES sdk LIBRARIES Threads::Threads)
