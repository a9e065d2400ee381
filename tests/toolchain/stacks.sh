#!/bin/bash
# An optimised PIE with split functions, two plugins at one address, and separate debug files.
# Usage: stacks.sh EVTRACE SDK_ARCHIVE GCC FLAG...
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
set -x
evtrace=$1 archive=$2
shift 2
source=$tests/programs/cold_stack.cpp
compile=("$@" -O2 -g "-Wl,--build-id" -fomit-frame-pointer -freorder-blocks-and-partition -fvisibility=hidden "$source" "$archive")
events() { "$evtrace" decode t.etl -p Stacks --format json "$@"; }

"${compile[@]}" -fPIE -pie -o program
"${compile[@]}" -DPLUGIN -fPIC -shared -o first.so
"${compile[@]}" -DPLUGIN -fPIC -shared -falign-functions=128 -o second.so
mkdir debug
for binary in program first.so second.so; do
  objcopy --only-keep-debug $binary debug/$binary
  strip $binary
done
"$evtrace" record -o t.etl --stacks-for Stacks:1 -- ./program ./first.so ./second.so

# Each frame of our own modules, against llvm-symbolizer.
events --symbols debug | jq -r '.stack[] | select(.module | contains($work)) | select(.file | values | endswith("cold_stack.cpp"))
  | "\(.module | split("/")[-1]) \(.offset) \(.function) \(.line)"' --arg work "$work" >ours
cut -d' ' -f1,2 ours | uniq | while read -r module offset; do
  llvm-symbolizer-19 --output-style=JSON --obj="debug/$module" $((offset - 1)) |
    jq -r '.[0].Symbol[] | select(.FileName | endswith("cold_stack.cpp")) | "\($at) \(.FunctionName | sub("(\\(\\))?[ .].*cold.*|\\(\\)$"; "")) \(.Line)"' \
      --arg at "$module $offset"
done >theirs
diff ours theirs
test "$(cut -d' ' -f1,3 ours | grep -c '^second.so \(complain\|inlined_check\|split_function\)$')" = 3

# The address really is in the cold part.
offset=$(awk '$1 == "program" && $3 == "split_function" { print $2 }' ours)
read -r start size _ < <(nm -S debug/program | grep 'split_function\.cold')
((0x$start < offset && offset <= 0x$start + 0x$size))

for format in xml text json csv perfetto; do
  "$evtrace" decode t.etl --symbols debug --format $format | grep 'some_callback at .*cold_stack.cpp' | grep -c .
  "$evtrace" decode t.etl --symbols debug --format $format | grep -c inlined_check
done

# Another build is not used, and that is said once.
cp debug/second.so first.so
events 2>warnings | jq -c 'select(.stack[0].module | endswith("first.so")).stack[0] | keys' | grep -Fx '["address","module","offset"]'
test "$(grep -c 'first.so: has another build id' warnings)" = 1

"$evtrace" record -o t.etl --overwrite --stacks-for Stacks:2 -- ./program
test "$(events --symbols debug | jq -r '[has("stack"), (.fields.callback | contains("some_callback"))] | join(" ")')" = "false true"
