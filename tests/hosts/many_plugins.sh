#!/bin/bash
# Two hundred plugins load, write as the right thread without allocating, and unload.
# Usage: many_plugins.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
set -euo pipefail
evtrace=$1 archive=$2
shift 2
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export EVTRACE_DIR=$work/run

"$@" -fPIC -shared "$here/logging_plugin.cpp" "$archive" -o 1.so
"$@" -pthread "$here/plugin_host.cpp" -o host
for number in {2..200}; do cp 1.so "$number.so"; done
"$evtrace" record -o t.etl -- ./host ./*.so
"$evtrace" decode t.etl -p Loaded --format json |
  jq -se 'length == 1200 and all(.message == (.tid | tostring)) and (map(.tid) | unique | length) == 3'
