#!/usr/bin/env bats
# The mystery lab. `make check-mysteries` tries many more seeds.

load ../common
load course

setup_file() {
  "$ATPOS_SOURCE/tests/course/check-mysteries" "$BATS_FILE_TMPDIR" ada bob
}

setup() {
  cd "$BATS_FILE_TMPDIR" || return
  STUDENTS=students/bin/atpos
}

@test "two seeds have other faults, and nothing but their numbers shows it" {
  run -1 cmp ada.key bob.key
  [[ $(grep -c '^@@ ' ada.key) == 5 ]]
  diff <(grep -v '^//' ada.c | tr -d 0-9) <(grep -v '^//' bob.c | tr -d 0-9)
}

@test "one repair earns points, however the file is saved, and the grader names no function" {
  head -n 5 ada.key | patch --silent --output one.c ada.c
  { printf '\xef\xbb\xbf' && sed 's/^  /\t/; s/$/\r/' one.c; } >saved.c
  run -1 "$STUDENTS" grade mystery --seed Ada saved.c
  shows "scores (2[1-9]|[3-9][0-9]) of 100"
  run -1 grep -wf <(sed -n 's/^ATPOS_[A-Z]* [^(]*[ *]\(\w*\)(.*/\1/p' ada.c) <<<"$output"
}

@test "another seed's answer does not pass" {
  run -1 "$STUDENTS" grade mystery --seed ada bob-repaired.c
  shows "^FAIL +repair +This is the mystery of 'bob', and your seed is 'ada'"
}

@test "any right back end under the bar passes, however much was rewritten" {
  { cat "$INDEX/hash.c" && grep '^// seal' ada.c; } >rewritten.c
  run -0 "$STUDENTS" grade mystery --seed ada rewritten.c
}

@test "a mystery with a seal of the older, long form is graded" {
  { grep -v '^// seal' ada-repaired.c && cat "$BATS_TEST_DIRNAME/data/long-seal.txt"; } >older.c
  run -0 "$STUDENTS" grade mystery --seed ada older.c
}

@test "the instructor's grader needs no seal, and grades each student by their own mystery" {
  mkdir class
  grep -v '^// seal' ada-repaired.c >class/ada.c
  cp bob.c class/
  run -0 atpos grade mystery class --own-seeds
  [[ ${lines[1]} == ada,class/ada.c,mystery,ada,100,pass,* ]]
  [[ ${lines[2]} == bob,class/bob.c,mystery,bob,20,fail,,cost,* ]]
  run -1 "$STUDENTS" grade mystery --seed ada class/ada.c
  shows "^FAIL +repair +The seal, .* is missing or damaged"
}

@test "the students' grader writes neither a mystery nor a key" {
  run -1 "$STUDENTS" grade mystery --seed ada --key
  shows "your instructor gives you your mystery"
  run -1 "$STUDENTS" grade mystery --seed ada --start new.c
  [[ ! -e new.c ]]
}
