#!/bin/bash
# Cross-compiles the programs of this folder's project, and runs them under Wine against the stand-in
# for ETW. What they write must equal what the same programs write on Linux.
# Usage: under_wine.sh BUILD_DIR forms|examples
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
linux=$1 windows=$1/on_windows evtrace=$1/bin/evtrace
"$tests/mingw/configure.sh" "$windows" "$evtrace"
if [[ $2 == forms ]]; then
  targets=(provider_test every_form every_c_form format_cases portable in_c plugin grouped)
else
  targets=(all)
fi
cmake --build "$windows" --parallel 2 --target "${targets[@]}"

export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
mkdir "$WINEPREFIX"
trap 'wineserver -k; wineserver -w; rm -rf "$work"' EXIT
wineserver -p
# Its services would keep the pipes of whatever starts them.
wine wineboot --init >wineboot.log 2>&1 </dev/null
on_windows() { timeout 120 wine "$windows/$1.exe" "${@:2}"; }
set -x

# Leaves linux.etl and windows.etl.
record_on_both() {
  "$evtrace" record -o linux.etl --overwrite -- "$linux/$1" "${@:2}"
  rm -f windows.etl
  STAND_IN_TRACE=windows.etl on_windows "$(basename "$1")" "${@:2}"
}

# A std::filesystem::path is UTF-16 on Windows, so the event that has one is compared once decoded.
raw_events() { "$linux/tests/raw_events" "$1" | grep -av '^Types .*: Others ' | sed 's/first at [^)]*//'; }
expect_the_same() {
  record_on_both "$@"
  raw_events linux.etl >linux.txt
  raw_events windows.etl | diff -a linux.txt -
}

# For programs that write times, or from several threads.
kinds_in() {
  "$evtrace" decode "$1" --format json |
    jq -r 'select((.provider | test("^(MSNT_|evtrace)"; "i") | not) and .event != "ManifestData") | .event | sub(".*:[0-9]+$"; "Log")' | sort -u
}
expect_the_same_kinds() {
  record_on_both "$@"
  test -n "$(kinds_in linux.etl)"
  diff <(kinds_in linux.etl) <(kinds_in windows.etl)
}

if [[ $2 == examples ]]; then
  for program in tests/any_back_end examples/own_type examples/manifest_first/transfer; do expect_the_same $program; done
  for program in one_line coroutines stall; do expect_the_same_kinds examples/$program; done
  expect_the_same tests/random_fields 7 300
  with_paths() { "$evtrace" decode "$1" --format json --event Others | jq -ce 'select(.event == "Others") | .fields'; }
  with_paths linux.etl >linux.txt
  with_paths windows.etl | diff linux.txt -
  exit
fi

cases=$(on_windows provider_test)
test "$(wc -w <<<"$cases")" -ge 9
for name in $cases; do on_windows provider_test "$name"; done

for program in tests/every_form tests/every_c_form examples/portable; do expect_the_same $program; done
expect_the_same_kinds examples/in_c

STAND_IN_TRACE=cases.etl on_windows format_cases | tr -d '\r' >cases.txt
test -s cases.txt
"$evtrace" decode cases.etl --json -p Cases | jq -r '.fields.message // empty' | diff cases.txt -

# The tools read the binaries, and a binary's resources decode its trace.
diff <("$evtrace" providers "$linux/examples/portable") <("$evtrace" providers "$windows/portable.exe")
diff <("$evtrace" providers "$linux/examples/in_c") <("$evtrace" providers "$windows/in_c.exe")
diff <("$evtrace" manifest "$linux/examples/portable" --resource-file portable.exe) "$windows/portable.man"
record_on_both examples/portable
"$evtrace" decode windows.etl --ignore-embedded --import "$windows" --format text | grep 'saved 1200 bytes to notes.txt'
"$evtrace" decode windows.etl --ignore-embedded --import "$windows/portable.exe" --format text | grep 'saved 1200 bytes'
if "$evtrace" strip "$windows/portable.exe" --tmf formats 2>errors; then exit 1; fi
grep 'needs their formats' errors
if x86_64-w64-mingw32-objdump -p "$windows/libplugin.dll" | grep -E '\] _ZN7evtrace2v16detail7refresh'; then exit 1; fi
