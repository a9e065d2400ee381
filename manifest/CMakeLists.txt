evtrace_component(manifest
  USES sdk/common support
  LIBRARIES ${evtrace_fmt} pugixml::pugixml)
