cmake_minimum_required(VERSION 3.22)
project(only_c C)

find_package(evtrace REQUIRED)
add_executable(in_c ${EXAMPLES}/in_c.c)
target_link_libraries(in_c PRIVATE evtrace::c)
evtrace_add_provider(in_c ${EXAMPLES}/manifest_first/transfer.man C)
