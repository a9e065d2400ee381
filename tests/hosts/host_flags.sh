#!/bin/bash
# A host's flags, macros and sanitizers give the same trace and no report, or fail the build with
# the reason.
# Usage: host_flags.sh BUILD_DIR flags|sanitizers|libraries COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
build=$1 part=$2
shift 2
here=$tests/hosts
export PATH=$build/bin:$PATH
compile=("$@" -Wall -Wextra -Werror -pthread -I"$here"/../../{session,decoder,manifest,watch}/include)
sdk=$build/sdk/libevtrace_sdk.a
read -ra libraries <"$build/tests/libraries.txt"
is_clang() { "${compile[0]}" --version | grep -q clang; }

expect_whole_trace() {
  evtrace decode t.etl -p Host --format json | jq -r '.message | sub("^step [0-9]+"; "step")' | sort | uniq -c |
    diff -w - <(sort -k2 <<END
20 -> work
20 <- work
20 -1 narrow wide 2.50 -22
20 at once 1
20000 step again a text of more than sixteen bytes
END
    )
  evtrace decode t.etl -p Spans --format json | jq -r 'select(.bookkeeping | not) | .message // .event' | sort | uniq -c |
    diff -w - <(printf '%s\n' '40 BlockStart' '40 BlockStop' '80 JobStart' '80 JobStop' '40 text' '40 true')
}

works_with() {
  echo "with $*"
  "${compile[@]}" "$@" "$here/host.cpp" "$sdk" -o host
  ./host
  evtrace record -o t.etl --overwrite --blocking --buffers 8 --stacks -- ./host
  expect_whole_trace
}

records_itself_with() {
  echo "with a session of its own and $*"
  "${compile[@]}" "$@" -DOWN_SESSION "$here/host.cpp" "${libraries[@]}" -o host
  ./host
  expect_whole_trace
}

links_and_runs() { "${compile[@]}" "$@" "$here/other_libraries.cpp" "${libraries[@]}" -o user && ./user; }

fails_saying() {
  local reason=$1
  shift
  if "${compile[@]}" "$@" "${libraries[@]}" -o refused 2>errors; then exit 1; fi
  grep -m1 -- "$reason" errors
}

export LC_ALL=C
case $part in
  flags)
    works_with -O2 -fshort-wchar -fshort-enums -funsigned-char -fno-char8_t -ffast-math -D_FORTIFY_SOURCE=3
    works_with -O1 -D_GLIBCXX_DEBUG -D_GLIBCXX_USE_CXX11_ABI=0 -fno-builtin -fno-inline -fno-threadsafe-statics
    works_with -O2 -fPIC -fno-plt -ftls-model=global-dynamic -fstack-protector-all -finstrument-functions
    works_with -Os -static
    works_with -O2 -fno-pie -no-pie -flto -fvisibility=hidden -Wl,--gc-sections
    if [[ $(uname -m) == x86_64 ]]; then
      works_with -mlong-double-128 -masm=intel
      works_with -mlong-double-64
    fi
    echo '#pragma pack(1)' >packed.hpp
    works_with -include array -include "$here/ported_macros.hpp" -include packed.hpp -Wno-pragmas -Wno-pragma-pack
    # GCC compares fewer addresses at compile time under these.
    "${compile[@]}" -fsanitize=undefined -D_GLIBCXX_DEBUG -fsyntax-only -I"$here/../support" "$here/../programs/freestanding.cpp"
    fails_saying 'evtrace: -fpack-struct' -fpack-struct "$here/host.cpp"
    for header in "$here"/../../*/include/evtrace/*.hpp; do
      # These two begin with another project's headers.
      [[ $header != */asio.hpp && $header != */spdlog.hpp ]] || continue
      printf '#include "%s"\n#include <%s>\nstatic_assert(max(1, 2) == 2);\n' \
        "$here/ported_macros.hpp" "evtrace/${header##*/}" | "${compile[@]}" -fsyntax-only -xc++ -
    done
    ;;
  sanitizers)
    works_with -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
    works_with -O1 -fsanitize=thread
    works_with -O0 -fsanitize=thread -fPIC
    records_itself_with -O1 -fsanitize=thread
    records_itself_with -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
    if is_clang; then
      works_with -O1 -fsanitize=memory
      works_with -O1 -fsanitize=integer,implicit-conversion,bounds,nullability -fno-sanitize-recover=all
    fi
    # Tracing hides none of the host's own races.
    "${compile[@]}" -fsanitize=thread -DOWN_RACE "$here/host.cpp" "$sdk" -o host
    if evtrace record -o t.etl --overwrite -- ./host 2>errors; then exit 1; fi
    grep 'Location is global.*unguarded' errors
    ;;
  libraries)
    records_itself_with -D_GLIBCXX_DEBUG
    links_and_runs -DDECODER -D_GLIBCXX_ASSERTIONS
    links_and_runs -DMANIFEST -D_GLIBCXX_DEBUG
    fails_saying needs_evtrace_built_with_GLIBCXX_DEBUG -DDECODER -D_GLIBCXX_DEBUG "$here/other_libraries.cpp"
    for library in SESSION DECODER MANIFEST; do
      fails_saying needs_evtrace_built_with_GLIBCXX_USE_CXX11_ABI_0 -D$library -D_GLIBCXX_USE_CXX11_ABI=0 "$here/other_libraries.cpp"
    done
    ;;
  *) exit 2 ;;
esac
