#!/usr/bin/env bats
# atpos-prof growth on real processes. growth_forecast_test.c tests its statistics.

# shellcheck disable=SC2154 # run sets $stderr
load recording

# Count calls strlen once for each byte of a text of that length, so it is quadratic.
write_counter() {
  write_program <<'END'
KEPT size_t Count(char *volatile text) {
  size_t count = 0;
  for (size_t i = 0; i < strlen(text); i++)
    count += text[i] == 'a';
  return count;
}
KEPT int IsEven(int n) {
  return n % 2 == 0;
}
int main(int argc, char **argv) {
  int n = atoi(argv[argc - 1]);
  size_t sum = Count(memset(calloc(n + 1, 1), 'a', n));
  for (int i = 0; i < n; i++)
    sum += IsEven(i);
  printf("%zu\n", sum);
}
END
}

# One round, with nothing to find.
once() {
  atpos-prof growth --budget 0 "$@"
}

# The times only raise the suspicion. The verdict needs the instructions of strlen to reach Count.
@test "the gate counts a library's instructions for its inlined caller, and fails on the quadratic" {
  write_counter
  sed -i 's/^KEPT size_t Count/__attribute__((always_inline)) static inline size_t Count/' program.c
  cc -O1 -g -I"$ATPOS_SOURCE/include" -o program program.c
  run -1 --separate-stderr atpos-prof growth --sizes 10000,20000,40000 --predict 1e6 \
    --max-exponent 1.3 --format json -o growth.json -- ./program '{n}'
  [[ $stderr == *'running n = 40000'*'counting the instructions of n = 20000'* ]]
  [[ $stderr == *'over --max-exponent 1.3: Count, called by main, grows as n^'* ]]
  [ -z "$output" ]
  jq -en 'input | .verdict == "over" and .predicted_size == 1000000
    and .predicted_low < .predicted_seconds and .predicted_seconds < .predicted_high
    and (.functions | map(.predicted_seconds) | . == (sort | reverse))
    and (.functions[0] | .name == "Count" and .caller == "main" and .calls_exponent == null)' growth.json
}

@test "where valgrind cannot count, a warning says why" {
  mkdir bin
  printf '#!/bin/sh\nexit 1\n' >bin/valgrind
  chmod +x bin/valgrind
  write_counter
  cc -O1 -I"$ATPOS_SOURCE/include" -o program program.c
  PATH=$PWD/bin:$PATH atpos-prof growth --sizes 1000,8000,64000 --budget 1 --format json \
    -- ./program '{n}' >growth.json
  jq -en 'input | (.warnings | any(test("valgrind could not count")))
    and .functions[0].instructions_exponent == null' growth.json
}

@test "on a build with hooks the exact calls get an exponent too" {
  write_counter
  build trace
  once --sizes 4000,1000,2000 --format json -- ./program '{n}' >growth.json
  jq -e '[.sizes[].size] == [1000, 2000, 4000]
    and (.functions | map({(.name): (.calls_exponent // -1 | . * 10 | round)}) | add
      | .IsEven == 10 and .Count == 0)' growth.json
}

@test "runs that cannot tell say so, name larger sizes, and pass the gate" {
  run -0 --separate-stderr once --sizes 1,2,4 --max-exponent 1.5 -- true '{n}'
  [[ $output == 'These runs cannot tell'*'try --sizes 1,2,4,'[0-9]* ]]
  [[ $stderr == *'passed without proof'* ]]
  once --sizes 1,2,4 --format json -- true '{n}' |
    jq -en 'input | .verdict == "unclear" and .suggested_sizes[-1] >= 16'
}

@test "sizes take turns, and an input that is named by its size is prepared once" {
  atpos-prof growth --budget 0.5 --sizes 1,2.50,1e3 --prepare 'echo {n} | tee -a made >in-{n}.txt' \
    -- sh -c 'cat in-{n}.txt >>ran'
  [ "$(paste -sd' ' made)" = '1 2.50 1000' ]
  [[ $(uniq ran | paste -sd' ') =~ ^'1 2.50 1000'($|' 2.50 1') ]]
}

@test "an input that the sizes share is prepared again whenever the size changes" {
  atpos-prof growth --budget 0.5 --sizes 1,2,3 --prepare 'echo {n} >input' -- grep -x '{n}' input
  once --sizes 1,2,3 --prepare 'echo {n} >input' -- sh -c 'cat input >>ran'
  [ "$(paste -sd' ' ran)" = '1 2 3' ]
}

@test "what prepares is not recorded" {
  write_counter
  build trace
  cp program preparer
  once --sizes 1,2,3 --prepare './preparer {n}' --format json -- true |
    jq -en 'input | [.functions[].name] | index("IsEven") == null'
}

@test "a wrong call is refused before anything runs" {
  refuses() {
    run -2 atpos-prof growth "${@:2}"
    [[ $output == *"$1"* && ! -e ran ]]
  }
  refuses 'at least three sizes' --sizes 1,2 -- touch ran '{n}'
  refuses 'at least three sizes' -- touch ran '{n}'
  refuses 'has 2.0 twice' --sizes 1,2,2.0 -- touch ran '{n}'
  refuses 'at most 16' --sizes "$(seq -s, 17)" -- touch ran '{n}'
  refuses 'neither the command nor --prepare has {n}' --sizes 1,2,3 --prepare true -- touch ran
  refuses 'give the command' --sizes 1,2,3
  refuses 'text, json, html' --sizes 1,2,3 --format xml -- touch ran '{n}'
  for size in '3;touch ran' 0 -3 '' inf nan 0x10 1e99 4k $'3\n4'; do
    refuses "--sizes takes a number over 0" --sizes "1,2,$size" --prepare 'echo {n}' -- true
  done
  refuses '--predict takes a number' --sizes 1,2,3 --predict big -- touch ran '{n}'
  refuses '--max-exponent takes a number' --sizes 1,2,3 --max-exponent 1,5 -- touch ran '{n}'
}

@test "a failure names the size and the cause, and leaves the old output" {
  fails() {
    echo old >result
    run -1 atpos-prof growth --sizes 1,2,3 -o result "${@:2}"
    # shellcheck disable=SC2053 # it is a pattern
    [[ $output == *$1* && $(<result) == old ]]
  }
  fails 'cannot record n = 2*status 7*no luck' -- sh -c '[ {n} != 2 ] || { echo no luck >&2; exit 7; }'
  fails '--prepare failed at n = 3*status 1' --prepare '[ {n} != 3 ]' -- true
  fails 'cannot run ./absent' -- ./absent '{n}'
  fails 'n = 3 when it was run again' --prepare 'touch in-{n}' -- rm 'in-{n}'
  run -1 atpos-prof growth --sizes 1,2,3 -o absent/result -- touch ran '{n}'
  [[ $output == *absent/result* && ! -e ran ]]
}

@test "a run that hangs is named, and ended" {
  run -1 once --sizes 1,2,4 -- sh -c '[ {n} != 2 ] || exec sleep 1000'
  [[ $output == *'running n = 2'*'n = 2 did not end within 10 s'* ]]
}

@test "Ctrl-C ends the command, and leaves the old output" {
  echo old >result
  env --default-signal=INT atpos-prof growth --sizes 1,2,3 -o result \
    -- sh -c 'echo $$ >started-{n}; exec sleep 100' &
  eventually test -s started-1
  kill -INT $!
  wait $! || status=$?
  [ "$status" = 130 ]
  eventually is_gone "$(<started-1)"
  [ "$(echo result*) $(<result)" = 'result old' ]
}

@test "the page has the plot under the finding, fits, prints, and keeps names as text" {
  write_counter
  cc -I"$ATPOS_SOURCE/include" -o program program.c
  objcopy --redefine-sym 'Count=<img src=x>{{plot}}' program
  once --sizes 10000,30000,90000 --format html -o growth.html -- ./program '<img src=y>' '{n}'
  node "$BATS_TEST_DIRNAME/growth.js"
}
