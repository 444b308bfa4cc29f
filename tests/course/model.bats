#!/usr/bin/env bats
# Every back end against the brute-force model of <atpos/index.h>.

load ../common

@test "every back end agrees with the model on seeded random calls" {
  local source
  for source in "$ATPOS_SOURCE"/linker/index/*.c; do
    echo "$source"
    run -0 "$ATPOS_BUILD/tests/course/check-$(basename "$source" .c)" 2008
    [[ $output == "Agrees with the model on "*" in 400 sequences." ]]
  done
}
