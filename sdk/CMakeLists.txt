evtrace_component(sdk)
target_link_libraries(evtrace_sdk PUBLIC Boost::headers)
