add_executable(write_cost write_cost.cpp)
target_link_libraries(write_cost PRIVATE evtrace::session)
# Loops of a cycle or two are otherwise timed by their alignment.
target_compile_options(write_cost PRIVATE -falign-loops=64)
evtrace_warnings(write_cost)
