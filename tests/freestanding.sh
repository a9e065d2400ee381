#!/bin/bash
# The headers compile cleanly without exceptions or RTTI, the SDK needs only the C and C++ runtimes,
# and a provider that never writes survives the linker.
# Usage: freestanding.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
set -euo pipefail
evtrace=$1 archive=$2
shift 2
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$@" -O2 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror \
  -ffunction-sections -fdata-sections -Wl,--gc-sections -s \
  -I"$here/support" -I"$here/../session/include" "$here/programs/freestanding.cpp" "$archive" \
  -o "$work/program"
EVTRACE_DIR=$work/run "$work/program"
if readelf -d "$work/program" | grep NEEDED | grep -vE 'libc\.|libm\.|libstdc\+\+|libc\+\+|libunwind|libgcc_s|ld-linux'; then
  exit 1
fi
test "$("$evtrace" manifest "$work/program" | grep -c '<provider ')" = 4
