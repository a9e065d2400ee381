foreach(example hello server race manifest_by_hand)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE evtrace::session)
  evtrace_add_manifest(${example})
  evtrace_warnings(${example})
endforeach()

add_executable(read_trace read_trace.cpp)
target_link_libraries(read_trace PRIVATE evtrace::decoder)
evtrace_warnings(read_trace)

add_subdirectory(manifest_first)

if(TARGET evtrace::watch)
  add_executable(corruption corruption.cpp)
  target_link_libraries(corruption PRIVATE evtrace::watch)
  target_compile_options(corruption PRIVATE -g)
  evtrace_warnings(corruption)
endif()
