evtrace_component(decoder USES manifest etl)
