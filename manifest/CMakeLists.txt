evtrace_component(manifest
  USES sdk/common base support
  LIBRARIES ${evtrace_fmt} pugixml::pugixml)
