evtrace_component(support USES sdk LIBRARIES fmt::fmt Threads::Threads)
