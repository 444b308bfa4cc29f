#!/usr/bin/env bats
# Runs the commands on the labs' pages, in a handout that starts with this build's objects.

load ../common
load course

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  build_handout
}

setup() {
  cd "$BATS_FILE_TMPDIR/atpos-handout" || return
  unset MAKEFLAGS BUILD
}

# Every command has to succeed, except that grading a starter has to fail.
follow() {
  local page=docs/labs/$1/README.md
  run -0 bash -e <(
    blocks sh docs/labs/README.md
    commands "$page" | sed -E '/^atpos grade / { /--start/ ! s/$/ \&\& exit 3 || test $? = 1/ }'
  )
  shows "^FAIL: the lab '$1' scores"
  [[ $(sed -n 's/^## //p' "$page" | tr '\n' ,) == \
    "The problem,Measure,Predict,Work,Questions,Hints," ]]
}

# prints_as_on_page LAB PATTERN...: each is both on the page and in the output.
prints_as_on_page() {
  local pattern
  for pattern in "${@:2}"; do
    blocks text "docs/labs/$1/README.md" | grep -E -- "$pattern"
    shows "$pattern"
  done
}

# answer FILE KEY VALUE
answer() {
  echo "$2: $3" >>"$1"
}

@test "read" {
  follow read
  prints_as_on_page read "454.07 s in 45,407 samples" "Predicted gain: 1.04×, to 436.97 s"
}

@test "stopwatch, whose receipt the grader takes" {
  follow stopwatch
  local receipt
  receipt=$(grep -m1 '^receipt: ' <<<"$output" | cut -d' ' -f2)
  answer mine/stopwatch.txt receipt "$receipt"
  answer mine/stopwatch.txt whole "${receipt%%/*}"
  run -1 build/bin/atpos grade stopwatch mine/stopwatch.txt
  shows "^ok +whole"
}

@test "callers, whose profiles give the model answers" {
  follow callers
  sed '/^wait_time/,$d' "$LABS/solutions/callers.txt" >>mine/callers.txt
  run -1 build/bin/atpos grade callers mine/callers.txt
  shows "scores 85 of 100"
}

@test "lookups, whose first hint shows the hot lines" {
  follow lookups
  shows "^The time by the clock went from"
  shows "item = item->(next|previous);"
  prints_as_on_page lookups "^FAIL +cost .* gain of 1.00, and the bar is 2.5\."
  shows "scores 20 of 100"
}

@test "growth, whose profiles the grader takes" {
  follow growth
  answer mine/growth.txt leader nonsense
  answer mine/growth.txt real_leader "$(build/bin/atpos-prof report mine/large.json --format json | jq -r '.functions[0].name')"
  run -1 build/bin/atpos grade growth mine/growth.txt
  shows "^FAIL +leader +Line [0-9]+: not nonsense"
  shows "^ok +real_leader"
}

@test "mystery, which the full kit writes" {
  SEED=demo bash -e <(blocks "sh instructor" docs/labs/mystery/README.md)
  follow mystery
  prints_as_on_page mystery "^FAIL +cost .* million instructions, and the bar is"
  shows "my_mystery.c$"
  shows "scores 20 of 60"
}

@test "cuts" {
  follow cuts
  prints_as_on_page cuts "^FAIL +jumps .* the bar is n\^1.3\."
  shows "collisions"
  shows "scores 20 of 100"
}

@test "windows, and cache after it" {
  follow windows
  shows " my_windows.c$"
  shows "InsertSymbol"
  [[ $output != *[Ww]arning* ]]
  shows "scores 20 of 100"
  [[ -z ${SANITIZERS:-} ]] || skip "valgrind cannot run a linker that has ASan"
  follow cache
  shows "DLmr +DLmw"
}

@test "the handout's help lists no instructor's target" {
  [[ $(make -s help | awk '{ print $1 }' | xargs) == 'deps all check-model clean help' ]]
}

@test "open" {
  [[ -z ${SANITIZERS:-} ]] || skip "valgrind cannot run a linker that has ASan"
  follow open
  shows "^sweeps +[0-9]+"
  shows "scores 20 of 100"
}

@test "map" {
  follow map
  shows "called by Sum"
  shows "scores 20 of 100"
}

@test "lister, whose time gprof does not see" {
  follow lister
  shows "gprof saw .* on the CPU"
  shows "pread"
  shows "scores 20 of 100"
}

@test "scan" {
  follow scan
  shows "DLmr +Bcm"
  shows "scores 20 of 100"
}

@test "inlines" {
  follow inlines
  shows "inlines.c:[0-9]+ +FindCovering"
  shows "scores 20 of 100"
}
