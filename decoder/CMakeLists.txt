evtrace_component(decoder
  USES sdk/common support etl manifest
  LIBRARIES ${evtrace_fmt} dw elf)
