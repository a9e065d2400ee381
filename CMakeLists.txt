cmake_minimum_required(VERSION 3.22)
project(evtrace VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Event tracing for C++ on Linux, in ETW's formats")

option(EVTRACE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(EVTRACE_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(EVTRACE_STRICT "Make warnings errors" OFF)
set(EVTRACE_REFERENCE_DIR "" CACHE PATH "Windows traces, schemas and a checker, for more tests")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(Boost 1.81 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(pugixml REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_path(EVTRACE_LIBDW_HEADERS elfutils/libdw.h REQUIRED)

include(GNUInstallDirs)
include(cmake/targets.cmake)
include(codegen/evtrace-functions.cmake)

add_subdirectory(sdk)
add_subdirectory(support)
add_subdirectory(manifest)
add_subdirectory(etl)
add_subdirectory(session)
add_subdirectory(codegen)
add_subdirectory(decoder)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(watch)
endif()
add_subdirectory(cli)

if(EVTRACE_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL OR EVTRACE_TESTS)
  add_subdirectory(examples)
endif()

if(EVTRACE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
