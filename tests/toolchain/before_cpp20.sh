#!/bin/bash
# <evtrace/evtrace.h> and the header of `generate --c` work in each older language.
# Usage: before_cpp20.sh EVTRACE SDK_ARCHIVE COMPILER FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
evtrace=$1 archive=$2
shift 2
strict=(-O2 -Wall -Wextra -Wconversion -Wshadow -Werror -I. "-I$tests/../sdk/include")

"$evtrace" generate --c "$tests/support/awkward.man" -o awkward.h
for language in "c -std=c11 -Wpedantic" "c -std=gnu17" "c++ -std=c++11 -Wpedantic"; do
  read -ra flags <<<"-x $language"
  "$1" "${flags[@]}" "${strict[@]}" "$tests/programs/c_writer.c" -x none "$archive" -lstdc++ -o writer
  "$evtrace" record -o t.etl --overwrite -- ./writer >printed
  "$evtrace" decode t.etl -p Texts --format json | jq -r '.message // empty' | diff - printed
  echo '#include "awkward.h"' | "$1" "${flags[@]}" "${strict[@]}" -fsyntax-only -
done
