# Loaded by every bats file. Each test starts in an empty folder, with the programs on its PATH.

bats_require_minimum_version 1.5.0

ATPOS_SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
ATPOS_BUILD=${ATPOS_BUILD:-$ATPOS_SOURCE/build}
PATH=$ATPOS_BUILD/bin:$PATH

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}
