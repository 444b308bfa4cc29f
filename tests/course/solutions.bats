#!/usr/bin/env bats
# The reference solutions pass their labs, and half a solution does not.

load ../common
load course

@test "cursor passes its lab" {
  run -0 atpos grade cursor "$INDEX/cursor.c"
  shows "^ok +cost .* a gain of [3-9]\."
  shows "^PASS: the lab 'cursor' scores 100 of 100"
}

@test "hash passes its lab" {
  run -0 atpos grade hash "$INDEX/hash.c"
  shows "^ok +growth "
}

@test "tree passes its lab, from a prefix with no sources, when clang compiles it" {
  mkdir -p "my prefix"/{bin,libexec/atpos}
  cp "$ATPOS_BUILD/bin/atpos" "my prefix/bin/"
  cp -r "$ATPOS_BUILD/libexec/atpos/grade" "my prefix/libexec/atpos/"
  cp -r "$ATPOS_BUILD"/{include,share} "my prefix/"
  cp "$INDEX/tree.c" ./-tree.c
  CC=clang run -0 "my prefix/bin/atpos" grade tree --seed secret -- -tree.c
  shows "scores 100 of 100"
}

@test "flat passes the open lab, with the same results.json twice" {
  atpos grade open "$INDEX/flat.c" --json >first.json
  atpos grade open "$INDEX/flat.c" --json >second.json
  cmp first.json second.json
  jq -e '.score == 100 and ([.tests[].max_score] | add) == 100 and ([.tests[].score] | add) == 100
    and [.tests[].name] == ["build", "contract", "output", "cost", "growth"]
    and all(.tests[]; .status == "passed")
    and (.leaderboard[0] | .value > 1 and .value < 12 and .order == "asc")' first.json
}
