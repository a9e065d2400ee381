#!/bin/bash
# A file's statements decode to what printf prints in their place. As a library, it has nothing
# that keeps it from being loaded or unloaded.
# Usage: like_printf.sh EVTRACE SDK_ARCHIVE NAME COMPILER FLAG...    With $EMULATOR for another processor.
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2 source=$tests/statements/$3.cpp
shift 3
compile=("$@" -Wall -Wextra -Wshadow -Werror "$source")
if "$1" --version | grep -q clang; then
  # Its OpenMP runtime cannot be installed beside that of another release, so that is only compiled.
  "${compile[@]}" -fopenmp -fsyntax-only
  compile+=(-Wno-unknown-pragmas)
else
  compile+=(-fopenmp)
fi
without_addresses() { sed -E 's/0x[0-9a-f]{6,}( |$)/ADDRESS\1/g'; }

"${compile[@]}" -DWITH_PRINTF -Wno-invalid-constexpr -fno-sanitize=all -o printing
${EMULATOR:-} ./printing | without_addresses >printed
test "$(wc -l <printed)" -gt 20

"${compile[@]}" -fPIC -c -o logging.o
"${compile[@]/"$source"/logging.o}" "$archive" -o logging
"$evtrace" record -o t.etl -- ${EMULATOR:+"$EMULATOR"} ./logging
# Of a scope, the entry's own text.
"$evtrace" decode t.etl --format json -p Like |
  jq -j '.message | select(test("^(<-|-> [a-z_]+$)") | not) | sub("^-> [a-z_]+(\\(\\))?\\((?<text>[^\n]*\n)\\)$"; .text)' |
  without_addresses | diff printed -

"${compile[@]/"$source"/logging.o}" "$archive" -shared -o library.so
if readelf -d library.so | grep STATIC_TLS; then exit 1; fi
if nm -DC library.so | grep ' u ' | grep -vFf <(nm -C printing | grep ' u ' | cut -c18-); then exit 1; fi
