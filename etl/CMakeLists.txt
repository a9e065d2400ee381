evtrace_component(etl USES support)
