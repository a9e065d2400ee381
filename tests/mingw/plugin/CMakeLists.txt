add_library(plugin MODULE entry.cpp)
set_target_properties(plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
evtrace_add_manifest(plugin RESOURCES)
use_stand_in(plugin plugin_events)
