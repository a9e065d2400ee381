#!/bin/bash
# Configures the project in this folder for MinGW.
# Usage: configure.sh BUILD_FOLDER EVTRACE
set -euo pipefail
here=$(realpath "$(dirname "$0")")
cmake -G Ninja --no-warn-unused-cli -Werror=dev -S "$here" -B "$1" --toolchain "$here/../../cmake/mingw-w64.cmake" \
  -DEVTRACE_PROGRAM="$2" -DEVTRACE_STRICT=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_BUILD_TYPE=None -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
