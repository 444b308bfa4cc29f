#!/usr/bin/env bats
# make handout

load ../common
load course

teardown() {
  [[ -z ${home:-} ]] || rm -rf "$home"
}

@test "the handout has the labs and no solution" {
  unpack_handout
  cd atpos-handout
  [[ $(echo linker/index/*.c) == linker/index/naive.c ]]
  [[ $(echo docs/labs/*/README.md | wc -w) == 7 && -f README.md ]]
  [[ ! -e docs/labs/solutions && ! -e docs/teaching.md && ! -e .git ]]
  [[ $(ls profiles/recorded) == 2008.txt ]]
  run -1 grep -rE 'list->cursor|NewFenwick|CutTree|JoinRuns|PlaceInSlot|SumAllCuts|^guilty: ' .
}

@test "the handout builds, studies and grades in an empty folder, for a user who is not root" {
  [[ -z ${SANITIZERS:-} ]] || skip "it builds without sanitizers, as in make test"
  # bats keeps its own folders closed to other users.
  home=$(mktemp -d /tmp/atpos-student-XXXXXX)
  cd "$home"
  unpack_handout
  ((EUID != 0)) || chown -R nobody .
  cd atpos-handout
  [[ $(as_student id -u) != 0 ]]
  as_student make -s CFLAGS=-O0

  run -0 as_student build/bin/atpos study --scale 0.02 --runs 1
  shows "^naive "
  cp "$LABS/solutions/read.txt" .
  run -0 as_student build/bin/atpos grade read read.txt
  edited docs/labs/6-tree/start.c "start < (*link)->start" "start <= (*link)->start" >tree.c
  run -1 as_student build/bin/atpos grade tree tree.c
  shows "^FAIL +contract +The back end gives a wrong answer"

  # A student cannot get by on including the solution.
  cp "$INDEX/tree.c" .
  run -1 as_student build/bin/atpos grade tree tree.c
  shows "interval_tree.h: No such file"
}
