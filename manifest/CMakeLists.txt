evtrace_component(manifest
  USES sdk/common base support
  LIBRARIES ${evtrace_fmt} pugixml::pugixml)
evtrace_optimise_less(evtrace_manifest)
# Each decoded event passes through this file.
set_source_files_properties(model/payload.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
