#!/bin/bash
# A program and a plugin built from a released SDK are recorded, alone and beside today's.
# Usage: released_sdk.sh RELEASE EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
release=$1 evtrace=$2 archive=$3
shift 3

tar -xf "$tests/stored/$release-sdk.tar.gz"
# The first -I wins. Release 1.0.0 lacks an include that GCC 13 needs.
old=("$1" -Isdk/include -I. -include cstdint "${@:2}" -fPIC)
find sdk -name '*.cpp' -printf '#include "%p"\n' | LC_ALL=C sort >old_sdk.cpp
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
