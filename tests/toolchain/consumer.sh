#!/bin/bash
# A project outside the checkout builds and records, and its manifest follows a change, which a baseline refuses.
# Usage: consumer.sh installed|fetched|fetched_whole SOURCE_DIR BUILD_DIR COMPILER_TO_FETCH_WITH
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
way=$1 source=$2 build=$3 compiler=$4
cp -r "$source/tests/consumer" app
cp -r "$source"/examples/{hello,stall}.cpp "$source/examples/manifest_first" app

if [[ $way == installed ]]; then
  cpack --config "$build/CPackConfig.cmake" -B packages
  tar -tf packages/*.tar.gz | grep bin/evtrace
  dpkg-deb -f packages/*.deb Depends | grep 'libc6 (>=' | grep 'libstdc++6 (>=' | grep libpugixml-dev
  dpkg-deb -x packages/*.deb unpacked
  mv unpacked/usr prefix
  ls prefix/share/man/man1/evtrace-record.1 prefix/share/bash-completion/completions/evtrace
  PKG_CONFIG_PATH=$(dirname "$(find prefix -name evtrace.pc)")
  export PKG_CONFIG_PATH
  read -ra flags < <(pkg-config --cflags --libs evtrace)
  gcc "$source/examples/in_c.c" "${flags[@]}" -o in_c
  cmake -S app/only_c -B out_c -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" -DEXAMPLES="$source/examples"
  cmake --build out_c
  for program in ./in_c out_c/in_c; do
    prefix/bin/evtrace record -o c.etl --overwrite -- $program
    prefix/bin/evtrace decode c.etl --format text | grep 'cannot open /no/such/file'
  done
  read -ra flags < <(pkg-config --cflags --libs evtrace-session)
  g++ -std=c++20 app/hello.cpp "${flags[@]}" -o by_pkg_config
  ./by_pkg_config by_pkg_config.etl
  if cmake -S app -B windows -G Ninja --toolchain "$source/cmake/mingw-w64.cmake" \
    -Devtrace_DIR="$(dirname "$(find "$work/prefix" -name evtrace-config.cmake)")" 2>refusal; then exit 1; fi
  grep 'built for Linux' refusal
  evtrace=prefix/bin/evtrace
  cmake -S app -B out -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix"
else
  mkdir repository
  tar -C "$source" --exclude=./build --exclude=./.git -c . | tar -C repository -x
  git -C repository init -q -b main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.com commit -qm "Copy of the tree"
  cmake -S app -B out -G Ninja -DCMAKE_CXX_COMPILER="$compiler" -DEVTRACE_GIT_URL="file://$work/repository" \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  evtrace=out/_deps/evtrace-build/bin/evtrace
  ninja -C out -t commands app | grep -F -- "-o ${evtrace#out/}"
  if [[ $way == fetched ]]; then
    # This spares compiling the program, which takes most of the time.
    evtrace=$build/bin/evtrace
    cmake out -DEVTRACE_PROGRAM="$evtrace"
  fi
fi
cmake --build out --target app stall transfer
out/app hello.etl
"$evtrace" decode hello.etl | grep '<Data Name="s1">three</Data>'
"$evtrace" record -o stall.etl -- out/stall
"$evtrace" explain stall.etl --slowest Request | grep 'Store/Compact files=240'
cp out/app.man released.man

sed -i 's/std::string_view s1;/& int added;/; s/(n1, n2, s1)/(n1, n2, s1, added)/' app/hello.cpp
cmake --build out --target app
grep 'name="added"' out/app.man

cmake out -DBASELINE="$work/released.man"
if cmake --build out --target app >failed.log; then exit 1; fi
grep 'has changed without a new version' failed.log
