cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(EVTRACE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(evtrace GIT_REPOSITORY ${EVTRACE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(evtrace)
else()
  find_package(evtrace REQUIRED)
endif()

add_executable(app hello.cpp)
target_link_libraries(app PRIVATE evtrace::session)
evtrace_add_manifest(app BASELINE ${BASELINE})

add_executable(stall stall.cpp)
target_link_libraries(stall PRIVATE evtrace::sdk)

add_subdirectory(manifest_first)
