add_executable(transfer transfer.cpp)
target_link_libraries(transfer PRIVATE evtrace::sdk)
evtrace_add_provider(transfer transfer.man MC)
