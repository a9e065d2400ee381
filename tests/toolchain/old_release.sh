#!/bin/bash
# scripts/install-packages, against a stand-in for apt that has the packages of a given release.
# Usage: old_release.sh SOURCE_DIR
# shellcheck source=tests/support/scratch.sh
. "$(dirname "$0")/../support/scratch.sh"
source=$1

mkdir bin
printf '#!/bin/sh\n%s\n' 'exit 1' | tee bin/dpkg-query >bin/awk
printf '#!/bin/sh\n%s\n' 'exec "$@"' >bin/sudo
printf '#!/bin/sh\n%s\n' 'echo "$*" >>asked' >bin/apt-get
# shellcheck disable=SC2016
printf '#!/bin/sh\n%s\n' 'echo "  Candidate: $(sed -n "s/^$2=//p" versions | grep . || echo 99)"' >bin/apt-cache
chmod +x bin/*
install_with() {
  printf '%s\n' "$@" >versions
  rm -f asked
  PATH=$work/bin:$PATH "$source/scripts/install-packages" build test all 2>said
}

# Ubuntu 22.04
if install_with g++=4:11.2.0-1ubuntu1 libfmt-dev=8.1.1+ds1-2 libboost-dev=1.74.0.3ubuntu7 \
  'libboost1.81-dev=(none)' 'clang-19=(none)'; then exit 1; fi
test "$(cat asked)" = update
for words in 'g++ 11.2.0-1ubuntu1 is too old' 'libfmt-dev 8.1.1' 'libboost-dev 1.74' 'clang-19 is not among' 'Ubuntu 24.04'; do
  grep -F "$words" said
done

# Debian 12
install_with g++=4:12.2.0-3 libboost-dev=1.74.0.3 libboost1.81-dev=1.81.0-5
grep '^install .* libboost1.81-dev$' asked

# Debian 13, where other packages still refer to 1.81, and Ubuntu 24.04
install_with g++=4:14.2.0-1 libboost-dev=1.83.0.2+b2 'libboost1.81-dev=(none)'
grep '^install .* libboost-dev$' asked
