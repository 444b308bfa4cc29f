#!/usr/bin/env bats
# Back ends that misbehave, folders that are not the study's own, and interruptions.
# shellcheck disable=SC2016

load ../common
load ../kit

study() {
  skip_counting
  atpos study --scale 0.01 --runs 1 --out out "$@"
}

@test "back ends that write different bytes stop the study" {
  make_kit hash flat
  spoil bin/atpos-ld-flat 'echo >>"$2"'
  run -1 study
  [[ $output == *"outputs differ"*hash*flat* ]]
  [[ ! -e out/summary.json ]]
}

@test "a profiled build that writes different bytes stops the study" {
  make_kit flat
  spoil libexec/atpos/trace/atpos-ld-flat 'echo >>"$2"'
  run -1 study
  [[ $output == *"outputs differ: the trace build of flat"* ]]
}

@test "a missing profiled build stops the study before anything is timed" {
  make_kit hash flat
  spoil bin/atpos-ld-hash "touch '$PWD/timed'"
  rm kit/libexec/atpos/trace/atpos-ld-flat
  run -1 study
  [[ $output == *"the trace build of flat is missing"* && ! -e timed ]]
}

@test "a program with the wrong checksum stops the study, even if all back ends agree" {
  make_kit flat
  atpos gen --scale 0.01 --seed 99 other
  atpos-ld-flat -o wrong other/*.o other/lib.a
  spoil bin/atpos-ld-flat "cp '$PWD/wrong' \"\$2\""
  run -1 study
  [[ $output == *"flat failed"*"printed \"$(qemu-m68k wrong)\""* ]]
}

@test "a back end that passes the timeout is reported as such, with no figure made up" {
  make_kit flat
  spoil bin/atpos-ld-flat 'exec sleep 600'
  run -0 study --timeout 0.1
  grep -E '^flat +timed out at 0.1 s' <<<"$output"
  jq -e '.steps[0] | .status == "timed out" and .seconds == null and .profile == null
    and .speed_up == null' out/summary.json
  jq -e '.growth.points[1].linkers[0].status == "not run"' out/summary.json
  [[ ! -e out/flat.json ]]
  grep -q 'No back end linked' out/report.html
}

@test "a slow link gets six rounds, unless the user asks for fewer and is told so" {
  make_kit flat
  spoil bin/atpos-ld-flat '[[ $* != *=pending\ --threads=1*/workload/* ]] || sleep 0.2'
  run -0 study --runs 7
  jq -e 'all(.grid[]; .runs | length == 6)' out/summary.json
  [[ $output != *"timed run"* ]]
  run -0 study --runs 7 --budget 0.001
  [[ $output == *"flat had only "?" timed run"* ]]
}

@test "without valgrind the work is unknown, and the study says why" {
  run -0 study --back-ends tree
  [[ $output == *"The work of tree was not counted"*valgrind* ]]
  jq -e '.steps[0] | .seconds > 0 and .work.lookup.reads == null' out/summary.json
}

@test "a misspelt function is named, and gives no ceiling" {
  make_kit cursor hash
  rm kit/bin/atpos-ld-hash
  printf '#!/bin/sh\n[ "$1" != --describe=fixed-functions ] || exec echo CutRange JoinSectons
    exec %q "$@"' "$ATPOS_BUILD/bin/atpos-ld-hash" >kit/bin/atpos-ld-hash
  chmod +x kit/bin/atpos-ld-hash
  run -0 study
  [[ $output == *"names JoinSectons,"* ]]
  jq -e '.steps[1].predicted_ceiling == null' out/summary.json
}

@test "a gain that is unclear in turns is measured again, with the two on one core" {
  make_kit hash
  add_back_end twin hash
  # By the clock, hash is faster and slower by turns.
  spoil bin/atpos-ld-hash "[[ \$* != *=sweep*/workload/* ]] || rm '$PWD/a' 2>/dev/null || { touch '$PWD/a'; sleep 0.1; }"
  spoil bin/atpos-ld-twin "[[ \$* != *=sweep*/workload/* ]] || sleep 0.05"
  run -0 study --runs 6
  jq -e '.steps[1] | .gain_together and .gain_rounds == 6' out/summary.json
  [[ $output == *"twin with hash ran together"* ]]
}

@test "a student's back end joins after the course's, and its name stays text" {
  make_kit flat
  name='a<i>'\''`touch ran`"'
  add_back_end "$name" hash
  run -0 study
  [[ $output == *"Still hot in $name: "* ]]
  jq -e --arg name "$name" '[.steps[].name] == ["flat", $name]' out/summary.json
  grep -qF 'a&lt;i' out/study.svg
  run ! grep -F 'a<i>' <(grep -v '^<script type="application/json">' out/report.html) out/study.svg
  [[ ! -e ran ]]
}

@test "a folder of someone else's files is refused and left alone" {
  mkdir out
  echo mine >out/summary.json
  run -1 study
  [[ $output == *"out: holds files"*summary.json* ]]
  [[ $(ls -A out) == summary.json && $(<out/summary.json) == mine ]]
}

@test "a second study removes the first one's files, and no others" {
  study --back-ends tree
  echo mine | tee out/notes.txt >out/hash.json
  study --back-ends flat
  [[ ! -e out/tree.json && ! -e out/tree-gprof.json && -e out/flat-gprof.json ]]

  cp -r out before
  run -1 study --back-ends hash
  [[ $output == *"hash.json"*"will not replace"* ]]
  diff -r before out
  [[ $(cat out/notes.txt out/hash.json) == $'mine\nmine' ]]
}

@test "Ctrl-C leaves the last results whole, no child and no temporary file" {
  make_kit flat
  study
  cp -r out before
  mkdir temporary
  mkfifo started
  for program in libexec/atpos/gprof bin; do
    spoil "$program/atpos-ld-flat" "echo \$\$ >'$PWD/started'; exec sleep 600"
    TMPDIR=$PWD/temporary env --default-signal=INT atpos study --scale 0.01 --out out 3>&- &
    read -r child <started
    kill -INT $!
    status=0
    wait $! || status=$?
    ((status == 130))
    [[ ! -e /proc/$child && -z $(ls -A temporary) ]]
    diff -r before out
  done
}

@test "a terminal gets progress and colour, but no colour under NO_COLOR" {
  skip_counting
  command='atpos study --scale 0.01 --runs 1 --back-ends flat'
  TERM=xterm NO_COLOR='' script -qec "$command" coloured </dev/null
  grep -q 'timing flat' coloured
  grep -q $'\033\\[[0-9]*m' coloured
  TERM=xterm NO_COLOR=1 script -qec "$command" plain </dev/null
  run ! grep $'\033\\[[0-9]*m' plain
}

@test "a back end that differs only under the other schedule stops the study" {
  make_kit flat
  spoil bin/atpos-ld-flat '[[ $3 != --schedule=sweep ]] || echo >>"$2"'
  run -1 study
  [[ $output == *"outputs differ"*"flat+sweep wrote"* ]]
}

@test "a step takes over the functions of those left out, and has a ceiling only over an ancestor" {
  study --back-ends naive,hash,btree,cursor
  jq -e '[.steps[].previous] == [null, "naive", "naive", "naive"] and
    (.steps[1].fixed_functions | contains(["CutRange", "FindRelocAtPos"])) and
    (.steps[2].fixed_functions | contains(["InsertReloc", "JoinSections", "FindSegmentAtPos"]))
  ' out/summary.json
  study --back-ends tree,flat
  jq -e '.steps[2].predicted_ceiling >= 1' out/summary.json
  study --back-ends tree,hash
  jq -e '.steps[1] | .previous == "tree" and .predicted_ceiling == null' out/summary.json
}
