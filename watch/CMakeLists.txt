evtrace_component(watch USES sdk/common sdk/linux LIBRARIES Threads::Threads)
# The signal handlers stay installed, so a library that holds them must stay loaded.
target_link_options(evtrace_watch INTERFACE LINKER:-z,nodelete)
