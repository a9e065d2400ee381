evtrace_component(manifest
  USES sdk/common sdk/shm sdk/linux support
  LIBRARIES ${evtrace_fmt} pugixml::pugixml)
