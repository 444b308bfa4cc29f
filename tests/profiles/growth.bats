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

# The verdict needs the instructions of strlen to reach Count.
@test "the gate counts a library's instructions for its inlined caller, and fails on the quadratic" {
  write_counter
  sed -i 's/^KEPT size_t Count/__attribute__((always_inline)) static inline size_t Count/' program.c
  cc -O1 -g -I"$ATPOS_SOURCE/include" -o program program.c
  run -1 --separate-stderr atpos-prof growth --sizes 10000,20000,40000 --predict 1e6 \
    --max-exponent 1.3 --format json -o growth.json -- ./program '{n}'
  [[ $stderr == *'over --max-exponent 1.3: Count, called by main, grows as n^'* ]]
  [ -z "$output" ]
  jq -en 'input | .verdict == "over" and .predicted_size == 1000000
    and .predicted_low < .predicted_seconds and .predicted_seconds < .predicted_high
    and (.functions | map(.predicted_seconds) | . == (sort | reverse))
    and (.functions[0] | .name == "Count" and .caller == "main" and .calls_exponent == null
      and (.instructions_exponent - 2 | fabs) < 0.1)' growth.json
}

@test "the gate passes a linear program that is over within a millisecond or two" {
  write_counter
  sed -i 's/i < strlen(text)/text[i] != 0/' program.c
  cc -O1 -I"$ATPOS_SOURCE/include" -o program program.c
  atpos-prof growth --sizes 20000,40000,80000 --max-exponent 1.2 --format json -- ./program '{n}' |
    jq -en 'input | .verdict == "within"'
}

@test "a helper's time goes to the callers that jump to it, though no stack shows them" {
  write_program <<'END'
static volatile long total;
__attribute__((noipa)) void Add(long steps) {
  for (long i = 0; i < steps; i++)
    total += i;
}
__attribute__((noipa)) void Each(long n) {
  Add(500 * n);
}
__attribute__((noipa)) void Pairs(long n) {
  Add(n * n / 100);
}
int main(int argc, char **argv) {
  Each(atol(argv[argc - 1]));
  Pairs(atol(argv[argc - 1]));
}
END
  cc -O2 -g -I"$ATPOS_SOURCE/include" -o program program.c
  atpos-prof growth --sizes 2000,4000,8000 --format json -- ./program '{n}' |
    jq -en 'input | .verdict == "over" and (.functions | map({(.name): .share}) | add
      | .Each > 3 * .Pairs and .Pairs > 3 * (.main // 0))'
}

@test "where valgrind cannot count, the gate cannot tell of a quadratic, and says why" {
  mkdir bin
  ln -s /bin/false bin/valgrind
  write_counter
  cc -O1 -I"$ATPOS_SOURCE/include" -o program program.c
  PATH=$PWD/bin:$PATH run -3 --separate-stderr atpos-prof growth --sizes 1000,8000,64000 --budget 1 \
    --max-exponent 1.5 --format json -- ./program '{n}'
  [[ $stderr == *'cannot tell'*'A count of the instructions would tell'* ]]
  jq -en 'input | (.warnings | any(test("valgrind could not count")))
    and .verdict == "unclear" and .functions[0].instructions_exponent == null' <<<"$output"
}

@test "on a build with hooks the exact calls get an exponent too" {
  write_counter
  build trace
  once --sizes 4000,1000,2000 --format json -- ./program '{n}' >growth.json
  jq -e '[.sizes[].size] == [1000, 2000, 4000]
    and (.functions | map({(.name): (.calls_exponent // -1 | . * 10 | round)}) | add
      | .IsEven == 10 and .Count == 0)' growth.json
}

@test "runs that cannot tell say what would, and do not pass the gate" {
  run -3 --separate-stderr once --sizes 1,2,4 --max-exponent 1.5 -- true '{n}'
  [[ $output == 'These runs cannot tell'* && $stderr == *'cannot tell'*'a larger --budget'* ]]
  once --sizes 1,2,4 --format json -- true '{n}' |
    jq -en 'input | .verdict == "unclear" and .suggested_sizes[-1] >= 16'
}

@test "every run has a fresh input of its own size, whatever the command's words look like" {
  atpos-prof growth --budget 0.5 --sizes 1,2.50,1e3 --prepare 'echo {n} >input' \
    -- sh -c 'cat input >>out-{n}.txt && rm input'
  [ "$(sort -u out-1.txt) $(sort -u out-2.50.txt) $(sort -u out-1000.txt)" = '1 2.50 1000' ]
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
  fails 'n = 3: --prepare*status 1' --prepare '[ {n} != 3 ]' -- true
  fails 'cannot run ./absent' -- ./absent '{n}'
  touch in-1 in-2 in-3
  run -1 atpos-prof growth --sizes 1,2,3 -o in-2 -- cat 'in-{n}'
  [[ $output == *in-2* && ! -s in-2 ]]
  fails 'when it was run again' -- rm 'in-{n}'
  run -1 atpos-prof growth --sizes 1,2,3 -o absent/result -- touch ran '{n}'
  [[ $output == *absent/result* && ! -e ran ]]
}

@test "a run that hangs is named, and ended" {
  run -1 once --sizes 1,2,4 -- sh -c '[ {n} != 2 ] || exec sleep 1000'
  [[ $output == *'at n = 2, sh was stopped after 10 s'* ]]
}

@test "Ctrl-C ends the command, and leaves the old output" {
  echo old >result
  env --default-signal=INT atpos-prof growth --sizes 1,2,3 -o result \
    -- sh -c 'echo $$ >started; exec sleep 100' '{n}' &
  eventually test -s started
  kill -INT $!
  wait $! || status=$?
  [ "$status" = 130 ]
  eventually is_gone "$(<started)"
  [ "$(echo result*) $(<result)" = 'result old' ]
}

@test "the page has the plot under the finding, fits, prints, and keeps names as text" {
  write_counter
  cc -I"$ATPOS_SOURCE/include" -o program program.c
  objcopy --redefine-sym 'Count=<img src=x>{{plot}}' program
  once --sizes 10000,30000,90000 --format html -o growth.html -- ./program '<img src=y>' '{n}'
  node "$BATS_TEST_DIRNAME/growth.js"
}
