evtrace_component(sdk)
target_link_libraries(evtrace_sdk PUBLIC Boost::headers)
# Unique symbols would keep every library that links the SDK from being unloaded.
target_compile_options(evtrace_sdk PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
