evtrace_component(decoder USES manifest etl LIBRARIES dw elf)
