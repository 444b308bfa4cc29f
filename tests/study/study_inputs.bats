#!/usr/bin/env bats
# Studies of the user's own files, and wrong calls.

load ../common
load ../kit

@test "sources, objects, archives and libraries are linked as the compiler would link them" {
  skip_counting
  mkdir "my héaders"
  echo 'double Side(void);' >"my héaders/side.h"
  echo 'double Side(void) { return AREA; }' >side.c
  riscv64-linux-gnu-gcc -DAREA=49 -c side.c
  riscv64-linux-gnu-ar rcs libside.a side.o
  cat >"-root \$x.c" <<'C'
#include <math.h>
#include <stdio.h>
#include "side.h"
int main(void) { printf("%g\n", sqrt(Side()) + EXTRA); }
C
  atpos study --runs 1 --back-ends hash,flat -lm -I"my héaders" -DEXTRA=1 -- "-root \$x.c" libside.a
  [[ $(qemu-riscv64 atpos-study/program) == 8 ]]
  jq -e '.facts.target == "riscv64" and all(.steps[]; .executed | not)' atpos-study/summary.json
  run ! grep -q 'id="original"' atpos-study/report.html
}

@test "a function that a step fixes need not run: a link without cuts has its ceiling" {
  skip_counting
  awk 'BEGIN { print ".globl _start; _start:"; for (i = 0; i < 3000; i++) print "l" i ": .long l" i }' >table.s
  atpos study --runs 1 --target m68k --back-ends cursor,hash table.s
  run ! grep -F '"CutRange"' atpos-study/cursor.json
  jq -e '.steps[1].predicted_ceiling >= 1' atpos-study/summary.json
}

@test "the target comes from the objects, and one with its own _start gets no second" {
  skip_counting
  atpos gen --scale 0.01 workload
  atpos study --runs 1 --back-ends flat workload/*.o workload/lib.a
  jq -e '.facts.target == "m68k"' atpos-study/summary.json
  qemu-m68k atpos-study/program
}

@test "a bad input is named with its cause" {
  run -1 atpos study absent.c
  [[ $output == *"absent.c: No such file"* ]]
  mkfifo pipe.o
  run -1 atpos study pipe.o
  [[ $output == *"pipe.o: not a regular file"* ]]
  echo 'int main(void) { return }' >broken.c
  run -1 atpos study broken.c
  [[ $output == *"broken.c:1:"*error* ]]
  [[ ! -e atpos-study ]]
}

@test "a link that fails shows the linker's own message" {
  echo 'int Absent(void); int main(void) { return Absent(); }' >main.c
  run -1 atpos study --back-ends flat main.c
  [[ $output == *undefined*Absent* ]]
  gcc -c main.c -o host.o
  run -1 atpos study --back-ends flat host.o
  [[ $output == *host.o*riscv64* ]]
}

@test "a missing tool is named with its package before any work is done" {
  make_kit flat
  touch main.c
  tools=$(path_without riscv64-linux-gnu-gcc)
  PATH=$tools run -1 atpos study main.c
  [[ $output == *gcc-riscv64-linux-gnu* ]]
  rm tools/gprof
  PATH=$tools run -1 atpos study
  [[ $output == *"install binutils"* ]]
}

@test "a wrong call exits 2 and says what would be right" {
  run -2 atpos study --back-ends naive,hsah
  [[ $output == *"'hsah'"*"naive, cursor, hash"* ]]
  run -2 atpos study --back-ends flat,flat
  for scale in 0 101 nan 1x '' 0,5; do
    run -2 atpos study --scale "$scale"
    [[ $output == *"from 0.01 to 100"* ]]
  done
  run -2 atpos study --scale 1 main.c
  run -2 atpos study -lm
  run -2 atpos study --target x86 main.c
  [[ $output == *"riscv64, m68k"* ]]
  run -2 atpos study --fact commit
  [[ ! -e atpos-study ]]
}

@test "both commands have help with an example, and a version" {
  for command in study bench; do
    atpos "$command" --help | grep -A1 '^Example' | grep "atpos $command"
    atpos "$command" --version | grep -E '^atpos [0-9]'
  done
}
