#!/usr/bin/env bats
# atpos-prof compare. paired_test.c has its rule, and `make bench-compare` how well it does.

load reading

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  cat >work.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
static volatile long sink;
__attribute__((noipa)) void Varies(long steps) { while (steps-- > 0) sink++; }
__attribute__((noipa)) void Stays(void) { for (long step = 0; step < 100000; step++) sink++; }
int main(int count, char **arguments) {
  Varies(atol(arguments[1]));
  Stays();
  struct stat file;
  if (count > 2 && stat(arguments[2], &file) == 0) Varies(file.st_size % 2 * 10000);
  return puts("done") < 0;
}
EOF
  gcc -O2 -g -o work work.c
}

setup() {
  cd "$BATS_TEST_TMPDIR" && PATH=$BATS_FILE_TMPDIR:$PATH
}

# A gate that anything passes ends the rounds soon, and the budget is far from any run.
quick() {
  atpos-prof compare --budget 8 --fail-over 1e9 --ignore-output "$@"
}

# compared FILTER [OPTION...] COMMAND...
compared() {
  quick --format json "${@:2}" | jq -c "$1"
}

@test "compare has the keys of diff, and each function's time from the sampled runs" {
  quick --format json -o out.json 'work 30000000' 'work 0'
  same "$(jq -c '[.method, .same_output, .rounds > 0, .before.facts.command, .before.peak_bytes > 0]' out.json)" \
    '["turns",true,true,"work 30000000",true]'
  atpos-prof diff --format json "$FIXTURE" "$FIXTURE" >diff.json
  same "$(jq -cs '(.[0] | keys) - (.[1] | keys)' diff.json out.json)" '[]'
}

@test "the rows add up to the whole run, and a handful of samples makes no table" {
  quick --format html 'work 30000000' 'work 15000000; sleep 0.02' >out.html
  sed -n '/>function</,/<\/table>/p' out.html >rows
  grep '>Varies<' rows
  grep '>waiting<' rows
  grep -o 'data-value="[^"]*"\|<tr' rows | tr -d '"' | awk -F= '
    $1 == "<tr" { column = 0; next } ++column == 1 { sum += $2; whole = $2 }
    END { exit !(NR > 0 && (sum - 2 * whole) ^ 2 < 1e-12) }'
  same "$(compared .functions 'sleep 0.05' 'sleep 0.05')" '[]'
}

@test "after a warm-up each order comes equally often, each run has its --prepare, and no timed run a profiler" {
  # shellcheck disable=SC2016 # for the commands' shell
  note='echo $side${LD_PRELOAD:+-sampled} >>log'
  rounds=$(compared .rounds --prepare 'echo a >>log' --prepare 'echo b >>log' "side=a; $note" "side=b; $note")
  same "$(paste -d '' - - <log | sort -u | xargs)" 'aa aa-sampled bb bb-sampled'
  sed -n '6~2p' log | head -n $((2 * rounds)) | paste -d '' - - - - | sort -u >orders
  run -1 grep -vx -e abba -e baab orders
  same "$(sed -n '6~2p' log | tail -n +$((2 * rounds + 1)) | sort -u | xargs)" 'a-sampled b-sampled'
}

@test "every run gets the whole of standard input, from a file or a slow pipe" {
  seq 100000 >input
  quick 'wc -l >>counts' 'wc -l >>counts' <input
  { read -r _ && quick 'wc -l >>rest' true; } <input
  (sleep 0.3 && cat input) | quick 'wc -l >piped; cp piped last' 'wc -l >>counts-piped'
  same "$(sort -u counts rest last | xargs) $(tail -n +2 counts-piped | sort -u)" '100000 99999 100000'
}

@test "a pipe that no command reads is left alone, whether or not it ends" {
  same "$(seq 3 | { quick -o out.txt true true && xargs; })" '1 2 3'
  mkfifo silent
  quick true true <>silent
  refuses 1 'standard input sent nothing' atpos-prof compare --budget 0.5 cat cat <>silent
}

@test "a plain command gets no shell, and any other means what it does in one" {
  # shellcheck disable=SC2016 # for the commands' shell
  parent='sh -c '\''cat /proc/$PPID/comm >>parents'\'
  quick "$parent" "A=1 $parent 2>&1 </dev/null"
  same "$(sort -u parents)" atpos-superviso
  # shellcheck disable=SC2016
  same "$(compared .same_output "echo 'a\\tb' \$0 # c" 'printf "a\tb %s\n" /bin/sh')" true
}

@test "instructions give a count by function, and a gate for a tenth of a per cent" {
  run -1 atpos-prof compare --method instructions --fail-over 0.1 'work 998000' 'work 1000000'
  [[ $output == *'× more.'*$'\nVaries '*' *'*'over the limit of 0.1%'* && $output != *Stays* ]]
}

@test "a count that moves from run to run is repeated, and is no finding" {
  # shellcheck disable=SC2016 # for the commands' shell
  same "$(compared '[.rounds >= 6, .difference_detected]' --method instructions --budget 100 \
    --prepare 'echo >>a' --prepare 'echo >>b' 'work 100000 a' 'work 100000 b')" '[true,false]'
}

# A sleep can only last longer than it was asked to.
@test "a gate fails a new sleep with any method that uses the clock, and says when it cannot tell" {
  run -1 atpos-prof compare --budget 8 --fail-over 10 --method together true 'sleep 0.3'
  [[ $(tr -s '\n ' ' ' <<<"$output") == *'slower (95% interval: '*'They took turns'*'over the limit of 10%'* ]]
  # shellcheck disable=SC2016
  run -3 atpos-prof compare --budget 2 --fail-over 1 --prepare 'echo >>a' --prepare true \
    'sleep 0.$(($(wc -l <a) % 2 * 25))' 'sleep 0.1'
  [[ $output == *'the gate cannot tell'*'use a longer --budget'* && $output != *together* ]]
}

@test "a budget that allows too few rounds gives no verdict, and what outlasts it is an error" {
  same "$(atpos-prof compare --budget 2 -f json 'sleep 0.3' 'sleep 0.3' |
    jq -c '[.difference_detected, (.verdict | test("takes 6 rounds"))]')" '[null,true]'
  refuses 1 "'sleep 60' was stopped after 0.2 s, which is the whole --budget" atpos-prof compare --budget 0.2 'sleep 60' 'sleep 60'
  refuses 1 "--prepare 'sleep 60' was stopped" atpos-prof compare --budget 0.2 --prepare 'sleep 60' true true
}

@test "together runs all on one core" {
  cores='grep Cpus_allowed_list /proc/self/status >>cores'
  same "$(compared .method --method together "$cores" "$cores")" '"together"'
  sed -n 7,8p cores | uniq | grep -cx $'Cpus_allowed_list:\t[0-9]*' | grep -x 1
}

@test "results are compared byte for byte, and one that differs fails the gate" {
  said() { quick "$@" | tr -s '\n ' ' '; }
  said "printf 'a\\0b'" "printf 'a\\0c'" | grep 'print DIFFERENT output'
  said 'echo a' 'echo a; echo b >&2' | grep 'print the same output'
  # shellcheck disable=SC2016 # for the commands' shell
  said 'echo $$' 'echo $$' | grep 'changes from run to run'
  said --ignore-failure=1,2 true false | grep 'DIFFERENT statuses'
  same "$(compared .same_output true true)" null
  run -1 atpos-prof compare --budget 8 --fail-over 1e9 'echo a' 'echo b'
}

@test "output takes no memory" {
  cap_memory 300000
  same "$(compared .same_output --budget 30 'head -c 320M /dev/zero; echo a' 'head -c 1M /dev/zero >&2')" false
}

@test "--same-file never takes an earlier run's file, and puts back the user's" {
  echo mine >result
  same "$(compared .same_output --same-file result 'echo a >result' 'echo a >>result')" true
  same "$(compared .same_output --same-file result 'echo a >result' 'touch result')" false
  quick --same-file result 'echo a >result' true | tr -s '\n ' ' ' | grep 'One does not write result'
  refuses 1 'no command writes --same-file result' quick --same-file result true true
  same "$(cat result*)" mine
}

@test "a server of --setup lives to the end, and other work in the background gives no verdict" {
  # shellcheck disable=SC2016 # for the commands' shell
  quick --setup 'sleep 600 & echo $! >server' 'kill -0 $(cat server)' true
  run ! kill -0 "$(cat server)"
  # shellcheck disable=SC2016
  refuses 1 'left work running' quick true 'sleep 600 & echo $! >left'
  run ! kill -0 "$(cat left)"
}

@test "a program that cannot be sampled is still timed" {
  gcc -static -o spin -include time.h -xc - <<<'int main(void) { while (clock() < CLOCKS_PER_SEC / 50); }'
  same "$(compared '[.speed_up > 0, .functions, (.before.warnings[0] | test("static"))]' ./spin ./spin)" '[true,[],true]'
}

@test "a command that fails stops the comparison with its status and its error text" {
  echo earlier >out.txt
  refuses 1 "exited with status 3:" atpos-prof compare -o out.txt true 'echo oops >&2; exit 3'
  grep -x oops refusal.err
  refuses 1 'status 4' atpos-prof compare --method together true 'if [ -e ran ]; then exit 4; fi; touch ran'
  refuses 1 "--prepare 'false' exited with status 1" atpos-prof compare --prepare false true true
  refuses 1 "--setup 'false' exited with status 1" atpos-prof compare --setup false true true
  refuses 1 'not found' atpos-prof compare --ignore-failure true no-such-program
  refuses 1 'a part of' atpos-prof compare true 'no-such-program | cat'
  same "$(cat out.txt)" earlier
}

@test "a wrong call exits 2, and an output that cannot be written is found before any run" {
  touch input
  refuses 2 'two commands' atpos-prof compare true
  refuses 2 'each in quotes' atpos-prof compare ./old input ./new input
  refuses 2 'turns' atpos-prof compare --method fast true true
  refuses 2 '--budget takes a number from 0.001' atpos-prof compare --budget 0 true true
  refuses 2 'given 2 times for 3 commands' atpos-prof compare -p true -p true true true true
  refuses 2 'no command has it' atpos-prof compare -L rev a,b 'echo {revision}'
  refuses 2 'compared with itself' atpos-prof compare -L rev a,b --setup 'echo {rev} >program' ./program
  refuses 2 'a file that the command uses' atpos-prof compare -o input 'cat <input' true
  refuses 1 'No such file' atpos-prof compare -o missing/out.txt 'touch ran' true
  [ ! -e ran ]
}

@test "however compare ends, no process or folder stays, and no file is lost" {
  echo earlier | tee out.txt >result
  mkdir tmp
  # shellcheck disable=SC2016 # for the commands' shell
  hangs='if [ -e ran ]; then echo $$ >pid; exec sleep 600; fi; touch ran result'
  for signal in TERM KILL; do
    rm -f ran pid
    # shellcheck disable=SC2016
    TMPDIR=$PWD/tmp atpos-prof compare -o out.txt --setup 'sleep 600 & echo $! >server' --same-file result "$hangs" true 3>&- &
    until [ -s pid ]; do sleep 0.05; done
    kill -s "$signal" $!
    wait $! || true
    for process in pid server; do timeout 60 tail -s 0.05 --pid "$(cat $process)" -f /dev/null; done
    timeout 60 sh -c 'while ls -d tmp/* || ls result.*; do sleep 0.05; done'
    same "$(cat out.txt result | xargs)" 'earlier earlier'
  done
}
