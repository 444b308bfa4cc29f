#!/usr/bin/env bats
# The modes that use another tool: gprof and lines.

load recording

line_counts() {
  jq -r --arg path "$1" '.sources[] | select(.[0] == $path)[2] | map("\(.[0]):\(.[1])") | join(" ")' \
    profile.json
}

@test "the gprof mode gives gprof's estimate, with no clone and with small functions inlined" {
  write_burner <<<'static void Small(void) { Work(100); } int main(void) { Small(); Small(); }'
  for compiler in gcc clang; do
    CC=$compiler build gprof
    record gprof
    [ "$(query '[.paths[].name] | sort | join(" ")')" = "Burn Work main" ]
    path_has Burn '.calls == 2 and .self > 0 and .source == "program.c"'
    [ "$(query .total_basis)" = estimated ]
    [ ! -e gmon.out ]
  done
}

@test "the gprof mode keeps the caller of a helper that is not inlined, and a header's name" {
  echo 'KEPT void Leaf(void) { __asm__(""); }' >leaf.h
  write_program <<'C'
#include "leaf.h"
ATPOS_HELPER void Helper(void) { Leaf(); }
int main(void) { Helper(); }
C
  build gprof -fno-inline
  record gprof
  [ "$(query '[.functions[.arcs[] | .[0], .[1]][0]] | sort | join(" ")')" = "Helper Helper Leaf main" ]
  path_has Leaf '.source == "leaf.h"'
}

@test "the gprof mode counts a parent once, and warns of forks and threads" {
  write_program <<'C'
KEPT void *Step(void *unused) { return unused; }
static void *Idle(void *unused) { return unused; }
int main(void) {
  Step(NULL);
  if (fork() == 0) exit(0);
  wait(NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, Idle, NULL);
  pthread_join(thread, NULL);
}
C
  build gprof -pthread
  record gprof
  path_has Step '.calls == 1'
  warnings | grep 'the program forked'
  warnings | grep 'the program has threads'
}

@test "the tools' counts survive _exit and a signal, and a crash gets a message" {
  write_burner <<'C'
int main(int count, char **arguments) {
  Work(100);
  if (count == 1) _exit(3);
  raise(atoi(arguments[1]));
}
C
  for mode in gprof lines; do
    build $mode
    run -3 record $mode
    [ "$(query 'any(.paths[]; .name == "Burn")')" = true ]
    rm profile.json
    run -143 record $mode ./program 15
    [ "$(query 'any(.paths[]; .name == "Burn")')" = true ]
    run -137 record $mode ./program 9
    [[ $output == *"ended without writing its counts"* ]]
  done
}

@test "the lines mode counts each line and call, sums a header's, and keeps the text" {
  mkdir source objects
  printf 'static int Twice(int n) {\n  return 2 * n;\n}\n' >source/twice.h
  printf '#include "twice.h"\nint Other(void) {\n  return Twice(0);\n}\n' >source/other.c
  cat >source/main.c <<'C'
#include "twice.h"
int Other(void);
int main(void) {
  int sum = 0;
  for (int i = 0; i < 10; i++)
    sum += Twice(i);
  if (sum < 0)
    sum = 0;
  return Other();
}
C
  for compiler in gcc clang; do
    export CC=$compiler
    atpos-prof cc --mode lines -O2 -c -o objects/main.o source/main.c
    atpos-prof cc --mode lines -O2 -c -o objects/other.o source/other.c
    atpos-prof cc --mode lines -o program objects/*.o
    record lines
    record lines
    [ "$(line_counts source/main.c)" = "3:1 4:1 5:11 6:10 7:1 8:0 9:1" ]
    [ "$(line_counts source/twice.h)" = "1:11 2:11" ]
    expect_paths <<<$'Other 1\nTwice 11\nmain 1'
    jq -j '.sources[0][1]' profile.json | cmp - source/main.c
  done
}

@test "the lines mode is exact across threads and fork" {
  write_program <<'C'
static void Step(void) {}
static void *Worker(void *unused) { for (int i = 0; i < 100000; i++) Step(); return unused; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, Worker, NULL);
  Worker(NULL);
  pthread_join(thread, NULL);
  if (fork() == 0) { Step(); _exit(0); }
  wait(NULL);
}
C
  build lines -pthread
  record lines
  path_has Step '.calls == 200001'
  prints_nothing warnings
  CC=clang build lines -pthread
  record lines
  path_has Step '.calls == 200001'
  warnings | grep 'shared library .* is counted again'
}

@test "the lines mode names the compiler's notes when they are gone" {
  write_program <<<'int main(void) {}'
  build lines
  rm program.gcno
  run -1 record lines
  [[ $output == *"$PWD/program.gcno: No such file"* ]]
}

@test "a function with a computed goto has no count of calls, rather than a wrong one" {
  write_program <<'C'
static int Count(int steps) {
  static void *const next[] = {&&again, &&out};
again:
  goto *next[--steps == 0];
out:
  return steps;
}
int main(void) { return Count(50) + Count(50); }
C
  build lines
  record lines
  expect_paths <<<$'Count null\nmain 1'
}

@test "the gprof mode gives a profile and a warning for a program too short to see" {
  write_program <<<'int main(void) {}'
  build gprof
  run -0 record gprof
  [[ $output == *"too few samples"* ]]
  atpos-prof report profile.json
}
