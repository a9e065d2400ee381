evtrace_component(session USES manifest etl)
