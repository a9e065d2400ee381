#!/bin/bash
# With EVTRACE_SDK_ONLY, a project that can find none of the tools' libraries builds and is recorded,
# by find_package, pkg-config and add_subdirectory.
# Usage: sdk_only.sh SOURCE_DIR EVTRACE
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
source=$1 evtrace=$2
configure=(cmake -G Ninja -Werror=dev --no-warn-unused-cli -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,pugixml,EXPAT,CLI11,GTest}"=ON")
is_recorded() {
  "$evtrace" record -o t.etl --overwrite -- "$1"
  "$evtrace" decode t.etl --format text | grep 'secret run'
}

"${configure[@]}" -S "$source" -B sdk -DEVTRACE_SDK_ONLY=ON -DCMAKE_INSTALL_PREFIX="$work/prefix"
cmake --build sdk --target install
find prefix -name '*.a' -o -name '*.pc' -o -name session.hpp -o -path '*/bin/*' | sed 's|.*/||' | sort |
  diff - <(printf '%s\n' evtrace.pc libevtrace_sdk.a)

mkdir app
cp "$source/tests/programs/log_places.cpp" app
cat >app/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(app CXX)
if(FROM)
  add_subdirectory(${FROM} evtrace)
else()
  find_package(evtrace REQUIRED)
endif()
add_executable(app log_places.cpp)
target_link_libraries(app PRIVATE evtrace::sdk)
if(WITH_MANIFEST)
  evtrace_add_manifest(app)
endif()
END

# Also where Boost is only its headers.
"${configure[@]}" -S app -B installed -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
cmake --build installed
is_recorded installed/app

"${configure[@]}" -S app -B added -DFROM="$source" -DEVTRACE_SDK_ONLY=ON
cmake --build added
is_recorded added/app

if cmake added -DWITH_MANIFEST=ON 2>errors; then exit 1; fi
grep EVTRACE_PROGRAM errors
cmake added -DEVTRACE_PROGRAM="$evtrace"
cmake --build added
grep 'provider name="Places"' added/app.man

read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find prefix -name evtrace.pc)") pkg-config --cflags --libs evtrace)
g++ -std=c++20 app/log_places.cpp "${flags[@]}" -o by_pkg_config
is_recorded ./by_pkg_config
