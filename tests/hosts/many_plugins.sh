#!/bin/bash
# Two hundred plugins load, write as the right thread without allocating, and unload.
# Usage: many_plugins.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2
shift 2
here=$tests/hosts

"$@" -fPIC -shared "$here/logging_plugin.cpp" "$archive" -o 1.so
"$@" -pthread "$here/plugin_host.cpp" -o host
for number in {2..200}; do cp 1.so "$number.so"; done
"$evtrace" record -o t.etl -- ./host ./*.so
"$evtrace" decode t.etl -p Loaded --format json |
  jq -se 'length == 1200 and all(.message == (.tid | tostring)) and (map(.tid) | unique | length) == 3'
