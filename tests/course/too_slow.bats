#!/usr/bin/env bats
# Back ends that are right, and still fail. pages.bats grades the starters.

load ../common
load course

@test "cursor fails the tree lab, because it is still quadratic" {
  run -1 atpos grade tree "$INDEX/cursor.c"
  shows "^FAIL +growth .* n\^1\.[5-9]"
  shows "Most at scale 0.4: CutRange"
}

@test "keys that never change do not pass the hash lab with a poor hash function" {
  edited "$INDEX/hash.c" "return number ^ (number >> 11) ^ (number >> 22);" "return number & 1;" >poor.c
  run -1 atpos grade hash poor.c
  shows "^FAIL +(cost|growth) "
}

@test "the pending schedule is no way to pass a lab about data structures" {
  run -1 atpos grade tree "$INDEX/flat.c" --json
  jq -e '.score == 20 and .leaderboard == [] and (.tests[3].output | test("SCHEDULE_SWEEP"))' <<<"$output"
}
