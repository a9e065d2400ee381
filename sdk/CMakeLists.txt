evtrace_component(sdk)
target_link_libraries(evtrace_sdk PUBLIC Boost::headers)
# Unique symbols would keep every library that links the SDK from being unloaded.
target_compile_options(evtrace_sdk PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_libraries(evtrace_sdk INTERFACE $<$<LINK_LANGUAGE:C>:${evtrace_cxx_runtime}>)

# For <evtrace/evtrace.h>: the same library, without the demand for C++20.
add_library(evtrace_c INTERFACE)
add_library(evtrace::c ALIAS evtrace_c)
set_target_properties(evtrace_c PROPERTIES EXPORT_NAME c)
target_link_libraries(evtrace_c INTERFACE $<LINK_ONLY:evtrace::sdk>)
target_include_directories(evtrace_c INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(EVTRACE_INSTALL)
  install(TARGETS evtrace_c EXPORT evtrace)
endif()
