#!/bin/bash
# Each statement has its own file, line and function, also with LTO and --gc-sections. Once stripped,
# neither the binaries nor the trace hold the text. A compile-time level removes statements.
# Usage: log_places.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
set -x
evtrace=$1 archive=$2
shift 2
source=$tests/programs/log_places.cpp
compile=("$@" -g -Wall -Wextra -Wpedantic -Wshadow -Werror "$source" "$archive")
lacks() { ! grep -aE "$@"; }
messages() { "$evtrace" decode --format json -p Places "$@" | jq -r '"\(.message)|\(.function) \(.line)|\(.file)"'; }

"${compile[@]}" -flto -ffunction-sections -fdata-sections -Wl,--gc-sections -o program
"$evtrace" record -o whole.etl -- ./program
messages whole.etl >whole.txt
test "$(grep -cE "^secret (.*)\|\1\|$source$" whole.txt)" = 6
grep -F 'secret 1 2 3 4 5 6 7 8 9 10 a b c d e 1.5 2.5 ff z 1099511627776|' whole.txt
grep -F '<- secret_scope = 3|' whole.txt

"${compile[@]}" -DLIBRARY -fPIC -shared -o library.so
for binary in program library.so; do
  "$evtrace" strip $binary --tmf formats
  strip $binary
  strings -a $binary | lacks 'secret|log_places'
  lacks 'secret|log_places' $binary
done
nm -DC library.so | lacks 'secret| u '
"$evtrace" record -o stripped.etl -- ./program
lacks 'secret|log_places' stripped.etl
messages stripped.etl --tmf formats | diff - whole.txt

"${compile[@]}" -DEVTRACE_LOG_LEVEL=warning -s -o quiet
lacks 'secret_|secret run' quiet
"$evtrace" record -o quiet.etl -- ./quiet
test "$(messages quiet.etl | wc -l)" = 1
