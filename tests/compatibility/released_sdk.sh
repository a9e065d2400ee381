#!/bin/bash
# A program and a plugin built from release 1.0.0's SDK are recorded, alone and beside today's.
# Usage: released_sdk.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2
shift 2

tar -xf "$tests/stored/v1-sdk.tar.gz"
# Its first -I wins. It lacks an include that GCC 13 needs.
old=("$1" -Isdk/include -include cstdint "${@:2}" -fPIC)
for source in sdk/src/*.cpp; do echo "#include \"$source\""; done >old_sdk.cpp
"${old[@]}" -fvisibility=hidden -fno-gnu-unique -c old_sdk.cpp
"${old[@]}" -O2 -shared "$tests/hosts/logging_plugin.cpp" -DSCRATCH_SIZE=1 old_sdk.o -o old.so
"${old[@]}" -O2 "$tests/programs/log_places.cpp" old_sdk.o -o old_program
"$@" -O2 -fPIC -shared "$tests/hosts/logging_plugin.cpp" "$archive" -o new.so
"$@" -O2 "$tests/programs/log_places.cpp" "$archive" -o new_program
"$@" -pthread "$tests/hosts/plugin_host.cpp" -o host

for age in old new; do
  "$evtrace" record -o $age.etl -- ./${age}_program
  "$evtrace" decode $age.etl -p Places --format json | jq -c '[.message, .function, .line, .fields]' >$age.json
done
test "$(wc -l <old.json)" = 9
diff old.json new.json

for order in "./old.so ./new.so" "./new.so ./old.so"; do
  # shellcheck disable=SC2086
  "$evtrace" record -o t.etl --overwrite -- ./host $order
  "$evtrace" decode t.etl -p Loaded --format json | jq -se 'length == 12 and all(.message == (.tid | tostring))'
done
