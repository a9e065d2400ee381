#!/bin/bash
# The headers compile cleanly without exceptions or RTTI, the SDK needs only the C and C++ runtimes,
# and a provider that never writes survives the linker.
# Usage: freestanding.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2
shift 2

"$@" -O2 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror \
  -ffunction-sections -fdata-sections -Wl,--gc-sections -s \
  -I"$tests/support" -I"$tests/../session/include" "$tests/programs/freestanding.cpp" "$archive" \
  -o program
./program
if readelf -d program | grep NEEDED | grep -vE 'libc\.|libm\.|libstdc\+\+|libc\+\+|libunwind|libgcc_s|ld-linux'; then
  exit 1
fi
test "$("$evtrace" manifest program | grep -c '<provider ')" = 4
