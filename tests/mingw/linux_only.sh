#!/bin/bash
# What a build for Windows cannot have is refused when it is configured.
# Usage: linux_only.sh SOURCE_DIR
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
source=$1
touch app.cpp

is_refused() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(app CXX)' "$1" "add_subdirectory($source evtrace)" \
    'add_executable(app app.cpp)' "$2" >CMakeLists.txt
  if cmake -G Ninja -S . -B build --toolchain "$source/cmake/mingw-w64.cmake" -DEVTRACE_PROGRAM=evtrace 2>errors; then exit 1; fi
  tr -s ' \n' ' ' <errors | grep "$3"
}
is_refused '' 'target_link_libraries(app PRIVATE evtrace::session)' 'app links evtrace::session, which is only for Linux'
is_refused '' 'evtrace_strip_formats(app formats)' 'evtrace_strip_formats is only for Linux'
is_refused 'add_library(part STATIC app.cpp)' 'evtrace_add_manifest(part RESOURCES)' 'belongs on the EXE or DLL'
is_refused 'set(EVTRACE_SDK_ONLY OFF)' '' 'For Windows there is only the SDK'
