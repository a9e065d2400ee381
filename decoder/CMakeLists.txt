evtrace_component(decoder
  USES sdk/common sdk/shm sdk/linux support etl manifest
  LIBRARIES ${evtrace_fmt} dw elf)
