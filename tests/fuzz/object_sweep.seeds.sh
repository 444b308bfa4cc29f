# shellcheck shell=bash

# shellcheck source=tests/fuzz/object.seeds.sh
. "$ATPOS_SOURCE/tests/fuzz/object.seeds.sh"
