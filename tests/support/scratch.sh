#!/bin/bash
# Sourced by a test script. Moves it to a folder of its own, with a runtime folder of its own, and
# sets $tests to the path of tests/.
set -euo pipefail
# shellcheck disable=SC2034
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export EVTRACE_DIR=$work/run
