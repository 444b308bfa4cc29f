#!/usr/bin/env bats
# Submissions that are wrong or broken get a failing grade with the reason.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load course

@test "a wrong back end fails, with the shortest sequence that shows it" {
  edited "$LABS/cuts/start.c" "id != except && " "" >wrong.c
  run -1 atpos grade open wrong.c
  shows "^ +The back end gives a wrong answer.* has 4 calls"
  shows "FindRelocAtPos\(index, 0, 0, 1, /\* except \*/ 0\); // gives 0, but must give NO_ID"
  shows "^- +cost +Not tried until 'contract' passes"
  shows "scores 0 of 100"
}

@test "a fault in a rare corner is found too: a name that is cut short at 255 bytes" {
  edited "$INDEX/parts/listed_names.h" "memcpy(node->name, name, length)" \
    "memcpy(node->name, name, length < 255 ? length : 255)" >short.c
  grep -v listed_names.h "$INDEX/naive.c" >>short.c
  run -1 atpos grade lookups short.c
  shows "has 2 calls"
  shows "DefineName\(table0, .*, 256, 0\);"
}

@test "a back end that is right only for the checker fails on its output" {
  spoiled 'extern char *program_invocation_short_name;
    if (strcmp(program_invocation_short_name, "checker")) return' >lazy.c
  run -1 atpos grade windows lazy.c
  shows "^ok +contract"
  shows "^FAIL +output +It writes other bytes to 'program'"
  shows "The command was: atpos gen --scale [0-9.]+ --seed [0-9]+ work"
}

@test "a back end that stops early while it is being counted fails" {
  spoiled 'if (getenv("LD_PRELOAD")) _exit(0)' >shy.c
  run -1 env -u LD_PRELOAD atpos grade open shy.c --json
  jq -e '.leaderboard == [] and .tests[2].status == "passed"
    and (.tests[3].output | test("ends without writing the file"))' <<<"$output"
}

@test "a back end that exits with 0 has not passed the check" {
  spoiled 'exit(0)' >exits.c
  run -1 atpos grade windows exits.c
  shows "CutRange\(.*// ends the program"
}

@test "a file that does not compile gets the compiler's message" {
  spoiled 'int oops = nonsense' >"my tree.c"
  run -1 atpos grade windows "my tree.c"
  shows "^FAIL +build +It does not compile"
  shows "my_windows.c:[0-9]+:[0-9]+: error: .*nonsense"
}

@test "a missing function is named" {
  edited "$LABS/windows/start.c" "void JoinSections(" "void Joinsections(" >missing.c
  run -1 atpos grade windows missing.c
  shows "undefined reference to .JoinSections"
}

@test "a crash is traced to its call, with what the back end printed made harmless" {
  spoiled 'fputs("\033[2Jlast words\n", stderr); abort()' >crash.c
  run -1 atpos grade windows crash.c
  shows "The back end crashes \(Aborted\).* has 3 calls"
  shows "CutRange\(index, 0, 0, 1\); // crashes"
  shows "last words"
  [[ $output != *$'\033'* ]]
}

@test "the failing calls become a program, in which ASan and gdb stop at the fault" {
  mkdir -p linker/index mine
  spoiled 'index->sections[section + 1].size = 0; abort()' >linker/index/my_windows.c
  run bash <(blocks "sh debug" "$LABS/README.md")
  shows "Wrote .*/mine/bug.c, and built .*/mine/bug"
  shows "^#[0-9]+ .* in CutRange "
  run ! env -u ASAN_OPTIONS mine/bug
  shows "AddressSanitizer: heap-buffer-overflow"
}

@test "that program has the exact names, passes with a sound back end, and replaces no work" {
  edited "$INDEX/parts/listed_names.h" "node->name[length] == '\\0'" "true" >prefix.c
  grep -v listed_names.h "$INDEX/naive.c" >>prefix.c
  run -1 atpos grade lookups prefix.c --debug bug
  run ! ./bug
  shows "bug.c:[0-9]+: gives 0, but must give -1"
  cc -I"$ATPOS_SOURCE" -I"$ATPOS_SOURCE/include" -o sound bug.c "$INDEX/naive.c"
  run -0 ./sound
  cp prefix.c before.c
  run -1 atpos grade lookups prefix.c --debug prefix
  shows "prefix.c exists already"
  cmp before.c prefix.c
}

@test "a hang is traced to its call" {
  spoiled 'for (volatile int spin = 1; spin;) {}' >hang.c
  run -1 atpos grade windows hang.c
  shows "CutRange\(.*// hangs"
}

@test "a back end that waits for ever is stopped at the time limit" {
  spoiled 'alarm(0); pause()' >waits.c
  run -1 atpos grade windows waits.c --timeout 10
  shows "^FAIL .*hangs, or is far too slow: it was stopped at the time limit"
}

@test "exhausting memory is named as that, through NEW or through malloc" {
  [[ $ATPOS_BUILD != */sanitize ]] || skip "a sanitized kit sets no cap on memory"
  spoiled 'for (;;) index->nodes[0] = NEW_ARRAY(Node, 1 << 22)' >new.c
  run -1 atpos grade windows new.c
  shows "^ +The back end runs out of memory"
  spoiled 'for (;;) *(volatile char *)malloc(1 << 26) = 1' >malloc.c
  run -1 atpos grade windows malloc.c
  shows "^ +The back end runs out of memory"
}

@test "a grader that cannot work says so, and gives no grade" {
  CC=no-such-compiler run -1 --separate-stderr atpos grade windows "$INDEX/tree.c" --json
  [[ -z $output && $stderr == *"cannot grade here"*"no-such-compiler"* ]]
  run -1 --separate-stderr env PATH=/nowhere "$ATPOS_BUILD/bin/atpos" grade windows "$INDEX/tree.c"
  [[ -z $output && $stderr == *"valgrind"*"is not installed" ]]
}

@test "a folder of back ends gives a row each, whatever they do" {
  mkdir class
  echo "not C" >class/ada.c
  spoiled 'abort()' >class/bob.c
  run -0 atpos grade windows class
  [[ ${#lines[@]} == 3 ]]
  [[ ${lines[1]} == "ada,class/ada.c,windows,2008,0,fail,,build,"*"It does not compile"* ]]
  [[ ${lines[2]} == "bob,class/bob.c,windows,2008,0,fail,,contract,"*"crashes (Aborted)"* ]]
}
