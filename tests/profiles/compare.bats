#!/usr/bin/env bats
# atpos-prof compare. paired_test.c has its rule, and `make bench-compare` how well it does.

load reading

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  cat >work.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile long sink;
__attribute__((noipa)) void Varies(long steps) { while (steps-- > 0) sink++; }
__attribute__((noipa)) void Stays(void) { for (long step = 0; step < 100000; step++) sink++; }
int main(int count, char **arguments) {
  Varies(atol(arguments[1]));
  Stays();
  if (count > 2 && fork() == 0) _exit(0);
  wait(NULL);
  return puts("done") < 0;
}
EOF
  gcc -O2 -g -o work work.c
}

setup() {
  cd "$BATS_TEST_TMPDIR" && PATH=$BATS_FILE_TMPDIR:$PATH
}

# compared FILTER [OPTION...] BEFORE AFTER
compared() {
  atpos-prof compare --format json "${@:2}" | jq -c "$1"
}

@test "compare has the keys of diff, and each function's time from the sampled runs" {
  atpos-prof compare --budget 2 --format json -o out.json 'work 40000000' 'work 0'
  same "$(jq -c '[.method, .same_output, .rounds > 0, .before.facts.command, .before.peak_bytes > 0]' out.json)" \
    '["turns",true,true,"work 40000000",true]'
  same "$(jq -c '.functions[0] | [.name, .change_seconds < 0, has("change_detected")]' out.json)" '["Varies",true,true]'
  atpos-prof diff --format json "$FIXTURE" "$FIXTURE" >diff.json
  same "$(jq -cs '(.[0] | keys) - (.[1] | keys)' diff.json out.json)" '[]'
}

@test "each round runs both commands after --prepare, in either order, and timed runs carry no profiler" {
  # shellcheck disable=SC2016 # for the commands' shell
  note='echo $side${LD_PRELOAD:+-sampled} >>log'
  rounds=$(compared .rounds --budget 1 --fail-over 1000 --prepare 'echo prepare >>log' "side=a; $note" "side=b; $note")
  ((rounds >= 6))
  same "$(sed -n '1~2p' log | sort -u)" prepare
  sed -n '2~2p' log | head -n $((2 * rounds)) | paste -d '' - - | sort -u >orders
  run -1 grep -vx -e ab -e ba orders
  ((rounds < 40)) || same "$(xargs <orders)" 'ab ba'
  same "$(sed -n '2~2p' log | tail -n +$((2 * rounds + 1)) | sort -u | xargs)" 'a-sampled b-sampled'
}

@test "instructions give a repeatable count by function, and a gate for a tenth of a per cent" {
  same "$(compared '[.method, .rounds, .difference_detected, (.functions[] | select(.name | test("Varies|Stays")) | .change_detected)]' \
    --method instructions 'work 1000000' 'work 998000')" '["instructions",1,true,true,false]'
  run -1 atpos-prof compare --method instructions --fail-over 0.1 'work 998000' 'work 1000000'
  [[ $output == *'× more.'*'over the limit of 0.1%'* ]]
}

@test "a fork does not count its parent's instructions again" {
  same "$(compared '.functions[] | select(.name == "Varies") | .change_seconds' \
    --method instructions 'work 1000000' 'work 1000000 fork')" 0
}

# A sleep can only last longer than it was asked to, so this holds on any machine that starts a shell
# in less time.
@test "a new sleep fails the gate, even where the budget is too short for a verdict" {
  run -1 atpos-prof compare --budget 2 --fail-over 10 true 'sleep 0.5'
  [[ $output == *'slower (95% interval: '*'over the limit of 10%'* ]]
}

@test "a budget that allows too few rounds gives no verdict, and one that a run outlasts is an error" {
  same "$(compared '[.difference_detected, (.verdict | test("takes 6 rounds"))]' --budget 2 'sleep 0.3' 'sleep 0.3')" '[null,true]'
  refuses 1 "'sleep 60' was stopped after 0.2 s, which is the whole --budget" atpos-prof compare --budget 0.2 'sleep 60' 'sleep 60'
}

@test "together runs both on one core, and warns of a command that waits" {
  cores='grep Cpus_allowed_list /proc/self/status >>cores'
  atpos-prof compare --method together --budget 1 --fail-over 1000 "$cores" "$cores; sleep 0.1" >out.txt
  grep '^The CPU time went from' out.txt
  tr -s '\n ' ' ' <out.txt | grep 'After: .* may mislead, so use turns: it spends much of its run waiting'
  sed -n 3,4p cores | uniq | grep -cx $'Cpus_allowed_list:\t[0-9]*' | grep -x 1
}

@test "compare says whether the outputs agree, byte for byte" {
  said() { atpos-prof compare --budget 1 --method "${3:-turns}" "$1" "$2" | tr -s '\n ' ' '; }
  said "printf 'a\\0b'" "printf 'a\\0c'" | grep 'print DIFFERENT output'
  said 'echo a' 'echo a; echo b >&2' | grep 'print the same output'
  said true true | grep 'Neither prints any output'
  # shellcheck disable=SC2016 # for the commands' shell
  said 'echo $$' 'echo $$' together | grep 'changes from run to run'
}

@test "a program that cannot be sampled is still timed" {
  gcc -static -o spin -include time.h -xc - <<<'int main(void) { while (clock() < CLOCKS_PER_SEC / 20); }'
  same "$(compared '[.speed_up > 0, .same_output, (.before.warnings | length > 0)]' --budget 2 './spin; echo' echo)" \
    '[true,true,true]'
}

@test "a command that fails stops the comparison with its status and its error text" {
  echo earlier >out.txt
  for method in turns together instructions; do
    refuses 1 "exited with status 3:" atpos-prof compare --method "$method" -o out.txt true 'echo oops >&2; exit 3'
    grep -x oops refusal.err
  done
  refuses 1 'status 4' atpos-prof compare --method together true 'if [ -e ran ]; then exit 4; fi; touch ran'
  refuses 1 "--prepare 'false' exited with status 1" atpos-prof compare --prepare false true true
  refuses 1 'not found' atpos-prof compare true no-such-program
  same "$(cat out.txt)" earlier
}

@test "a wrong call exits 2, and an output that cannot be written is found before any run" {
  refuses 2 'two commands' atpos-prof compare true
  refuses 2 'each in quotes' atpos-prof compare ./old input ./new input
  refuses 2 'turns' atpos-prof compare --method fast true true
  refuses 2 '--budget takes a number from 0.001' atpos-prof compare --budget 0 true true
  touch input
  refuses 2 'overwrite its own input' atpos-prof compare -o input 'cat input' true
  refuses 1 'No such file' atpos-prof compare -o missing/out.txt 'touch ran' true
  [ ! -e ran ]
}

@test "a signal ends the runs, and keeps an earlier output file" {
  echo earlier >out.txt
  mkdir tmp
  # shellcheck disable=SC2016 # for the commands' shell
  hangs='if [ -e ran ]; then echo $$ >pid; exec sleep 60; fi; touch ran'
  for method in turns together instructions; do
    rm -f ran pid
    TMPDIR=$PWD/tmp atpos-prof compare --method "$method" -o out.txt "$hangs" true 3>&- &
    until [ -s pid ]; do sleep 0.05; done
    kill -TERM $!
    wait $! || status=$?
    same "$status $(cat out.txt)" '143 earlier'
    timeout 20 tail -s 0.05 --pid "$(cat pid)" -f /dev/null
  done
  prints_nothing find tmp -name 'atpos-*'
}

@test "the page has the verdict and both sides' figures, and a command stays text" {
  atpos-prof compare --method instructions --format html 'work 1000 # <b>' 'work 2000' >out.html
  grep -F 'Before: <code>work 1000 # &lt;b&gt;</code><br></p>' out.html
  grep 'The count went from' out.html
  grep -q 'peak memory' out.html
}
