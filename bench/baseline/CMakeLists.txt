# The last release's program, and today's workloads on its SDK. scripts/bench unpacks its source.
cmake_minimum_required(VERSION 3.22)
project(baseline CXX)
add_subdirectory(${CMAKE_BINARY_DIR}/source evtrace EXCLUDE_FROM_ALL)
add_executable(peer_baseline ../peers/evtrace.cpp)
target_link_libraries(peer_baseline PRIVATE evtrace::session)
target_compile_options(peer_baseline PRIVATE -falign-loops=64)
add_dependencies(peer_baseline evtrace_cli)
