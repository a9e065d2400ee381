#!/bin/bash
# Release 1.0.0's SDK and today's share a trace session and a process, whichever came first, and lose
# nothing. An SDK of a later major version locks nobody out, and is named.
# Usage: mixed_versions.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2 compiler=$3
shift 3
trap '"$evtrace" stop s 2>/dev/null || true; rm -rf "$work"' EXIT

mkdir old later
tar -C old -xf "$tests/stored/v1-sdk.tar.gz"
cp -r "$tests/../sdk" later
rm -r later/sdk/windows
sed -i 's/^\(#define EVTRACE_DETAIL_PROTOCOL_VERSION\) .*/\1 99/' later/sdk/shm/version.hpp
"$compiler" "$@" -c "$tests/compatibility/mixed/host.cpp"
"$compiler" -pthread host.o -o host
for age in old new later; do
  # The first -I wins. Release 1.0.0 lacks an include that GCC 13 needs.
  compile=("$compiler" -I"$age/sdk/include" -I"$age" -include cstdint "$@" -O1 -fPIC)
  sdk=$archive
  if [[ $age != new ]]; then
    sdk=$age.o
    find $age/sdk -name '*.cpp' -printf '#include "%p"\n' >$age.cpp
    "${compile[@]}" -fvisibility=hidden -fno-gnu-unique -c $age.cpp
  fi
  "${compile[@]}" -c "$tests/compatibility/mixed/part.cpp"
  "$compiler" -shared -Wl,-Bsymbolic part.o "$sdk" -o $age.so
  "$compiler" -pthread -rdynamic host.o part.o "$sdk" -o ${age}_program
done

lost=0
# Each argument is a process. The first makes the control file, and all run when the session starts.
record_together() {
  rm -rf "$EVTRACE_DIR" go*
  local number=0 processes=()
  for command in "$@"; do
    mkfifo go$((++number))
    eval "$command" <>go$number >go$number.out &
    processes+=($!)
    until grep -qs attached go$number.out; do
      kill -0 $!
      sleep 0.01
    done
  done
  # Fewer chunks than threads, so that the collector takes some back.
  "$evtrace" start s -o t.etl --overwrite --buffers 2 --blocking-deadline 60
  for pipe in go?; do echo >"$pipe"; done
  for process in "${processes[@]}"; do wait "$process"; done
  "$evtrace" stop s 2>outcome
  grep " $lost lost," outcome
}

expect_whole_runs_of() {
  "$evtrace" decode t.etl -p Mixed --format json | jq -se --argjson parts "$1" '
    (map(select(.message == "state")) | length) == $parts and
    (map(select(.activity)) | length) == 20000 * $parts and
    (map(select(.message != "state")) | length == 40000 * $parts and all(.fields.arg1 == .tid) and
      (group_by(.tid) | all(map(.fields.arg2) | to_entries | all(.key % 20000 == .value))))'
}

record_together './old_program ""' './new_program ""'
expect_whole_runs_of 2
record_together './new_program ""' './old_program ""'
expect_whole_runs_of 2
record_together './host ./old.so ./new.so'
expect_whole_runs_of 2
record_together './host ./new.so ./old.so'
expect_whole_runs_of 2
if grep 'could not be traced' outcome; then exit 1; fi

lost='an unknown number'
record_together './later_program ""' './host ./old.so ./later.so ./new.so'
expect_whole_runs_of 2
grep 'could not be traced: it was built for shared-memory version 99' outcome
