#!/usr/bin/env bats
# Runs the commands on the labs' pages, in a handout that starts with this build's objects.

load ../common
load course

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  unpack_handout
  mkdir atpos-handout/build
  cp -a "$ATPOS_BUILD/obj" atpos-handout/build/
  find atpos-handout/build -name '*.d' -delete
  find atpos-handout/build -name '*.o' -exec touch {} +
  MAKEFLAGS='' make -s -C atpos-handout BUILD=build build/bin/atpos-prof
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
    commands "$page" | sed -E '/^atpos grade [a-z]+ [^-]/ s/$/ \&\& exit 3 || test $? = 1/'
  )
  shows "^FAIL: the lab '${1#*-}' scores"
  [[ $(sed -n 's/^## //p' "$page" | tr '\n' ,) == \
    "Goal,Time,The file to edit,Commands,What you should see,Questions,Hints," ]]
}

# prints_as_on_page LAB PATTERN...: each is both on the page and in the output.
prints_as_on_page() {
  local pattern
  for pattern in "${@:2}"; do
    blocks text "docs/labs/$1/README.md" | grep -E -- "$pattern"
    shows "$pattern"
  done
}

@test "lab 1" {
  follow 1-read
  prints_as_on_page 1-read "FindRelocAtPos +205.93 s +45.4%" "Predicted gain: 1.04×, to 436.97 s"
}

@test "lab 2" {
  follow 2-stopwatch
  prints_as_on_page 2-stopwatch "^a step, each timed itself: +[0-9.]+ ticks" "^new wins [0-9]+ of 11"
}

@test "lab 3, whose profiles show what the grader expects" {
  follow 3-callers
  prints_as_on_page 3-callers "called by Merge .* 8[0-3]\.[0-9]% .* 623,759" "called by Emit .* 4,306"
  atpos-prof report mine/stacks.json --callers --format json >stacks.json
  jq -e '(.edges | map(select(.callee == "Lookup")) | max_by(.seconds).caller) == "Emit"
    and (.functions | max_by(.blocked_seconds).name) == "Resolve"' stacks.json
}

@test "lab 4, whose file joins the study" {
  follow 4-cursor
  prints_as_on_page 4-cursor "^my_cursor +[0-9.]+ m?s" "^FAIL +cost .* gain of 1.00, and the bar is 2.5\."
}

@test "lab 5" {
  follow 5-hash
  prints_as_on_page 5-hash "CutRange .* [0-9]+,[0-9]{3},[0-9]{3} " "^FAIL +cost .* the bar is 3\."
}

@test "lab 6" {
  follow 6-tree
  prints_as_on_page 6-tree "(CutRange|AtPos) .* my_tree.c$" "^FAIL +cost .* the bar is 3\."
}

@test "lab 7" {
  [[ -z ${SANITIZERS:-} ]] || skip "valgrind cannot run a linker that has ASan"
  follow 7-open
  prints_as_on_page 7-open "^sweeps +[0-9]+" "^FAIL +cost .* the bar is 30\."
}
