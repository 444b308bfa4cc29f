#!/usr/bin/env bats
# atpos-prof report: figures, orders, and the terminal.

load reading

@test "a version-1 profile opens, and recursion counts once in totals" {
  same "$(reported '.total_seconds, (.functions[] | [.name, .module, .calls, .self_seconds, .total_seconds])' "$FIXTURE")" \
    '10
["Table<img src=x>::find","lib/table.c",1000,5,5.25]
["=Wait","app/main.c",3,2,2]
["Walk","app/parse.c",6,1.25,5.25]
["Parse","app/parse.c",2,1,2.25]
["main","app/main.c",1,0.5,10]
["Grow","lib/table.c",4000,0.25,0.25]'
}

# No two keys give the same order in this program.
record_known_counts() {
  cat >head.h <<'EOF'
#include <atpos/probe.h>
#define REPEAT(count, what) for (int i = 0; i < (count); i++) what
#define FUNCTION(name, errors, collisions, allocate)                                               \
  ATPOS_NAMED void name(int first) {                                                               \
    if (!first) return;                                                                            \
    REPEAT(errors, ATPOS_COUNT_ERROR());                                                           \
    ATPOS_COUNT_COLLISIONS(collisions);                                                            \
    allocate;                                                                                      \
  }
void ant(int), bee(int), cat(int), dog(int);
EOF
  cat >x.c <<'EOF'
#include "head.h"
FUNCTION(dog, 9, 1, ATPOS_COUNT_ALLOCATION("Leaf", 2, 16))
FUNCTION(bee, 0, 5, ATPOS_COUNT_ALLOCATION("Root", 7, 8))
EOF
  cat >y.c <<'EOF'
#include "head.h"
FUNCTION(ant, 2, 3, ATPOS_COUNT_ALLOCATION("Leaf", 6, 48))
FUNCTION(cat, 4, 8, ATPOS_COUNT_ALLOCATION("Stem", 20, 20))
EOF
  cat >z.c <<'EOF'
#include "head.h"
int main(void) {
  REPEAT(30, ant(i == 0));
  REPEAT(50, bee(i == 0));
  REPEAT(20, cat(i == 0));
  REPEAT(10, dog(i == 0));
}
EOF
  atpos-prof cc -O1 -o program x.c y.c z.c
  atpos-prof record -o recorded.json -- ./program
  # Times differ from run to run, so they are replaced with known ones.
  jq '.functions as $functions | .total_seconds = 19
    | .paths[] |= (.[3] = {main: 9, dog: 3, ant: 4, cat: 2, bee: 1}[$functions[.[1]][0]])' \
    recorded.json >known.json
}

@test "all 18 sort modes give their full order, in JSON and in text" {
  record_known_counts
  while IFS='|' read -r options modules functions types; do
    read -r -a options <<<"$options"
    echo "--sort ${options[*]}"
    same "$(reported '[.modules, .functions, .types | map(.name) | join(" ")] | join("|")' known.json --sort "${options[@]}")" \
      "$modules|$functions|$types"
    [[ ${options[*]} =~ type|allocations|count|by-module ]] || types=
    same "$(atpos-prof report known.json --sort "${options[@]}" | sed -n '/ function  /,$p' |
      grep -owE 'main|ant|bee|cat|dog|Leaf|Root|Stem' | xargs)" "$functions${types:+ $types}"
  done <<'EOF'
time|z.c y.c x.c|main ant dog cat bee|Stem Leaf Root
calls|x.c y.c z.c|bee ant cat dog main|Stem Leaf Root
function|x.c y.c z.c|ant bee cat dog main|Stem Leaf Root
errors|x.c y.c z.c|dog cat ant bee main|Stem Leaf Root
collisions|y.c x.c z.c|cat bee ant dog main|Stem Leaf Root
allocations|y.c x.c z.c|cat bee ant dog main|Stem Leaf Root
type|x.c y.c z.c|main ant dog cat bee|Leaf Root Stem
count|x.c y.c z.c|bee ant cat dog main|Stem Leaf Root
name|x.c y.c z.c|ant bee cat dog main|Leaf Root Stem
time --by-module|z.c y.c x.c|main ant cat dog bee|Stem Leaf Root Leaf
calls --by-module|x.c y.c z.c|bee dog ant cat main|Root Leaf Stem Leaf
function --by-module|x.c y.c z.c|bee dog ant cat main|Root Leaf Stem Leaf
errors --by-module|x.c y.c z.c|dog bee cat ant main|Root Leaf Stem Leaf
collisions --by-module|y.c x.c z.c|cat ant bee dog main|Stem Leaf Root Leaf
allocations --by-module|y.c x.c z.c|cat ant bee dog main|Stem Leaf Root Leaf
type --by-module|x.c y.c z.c|dog bee ant cat main|Leaf Root Leaf Stem
count --by-module|x.c y.c z.c|bee dog ant cat main|Root Leaf Stem Leaf
name --by-module|x.c y.c z.c|bee dog ant cat main|Leaf Root Leaf Stem
EOF
}

@test "collisions and allocations are different keys" {
  same "$(reported '.functions[0].name' "$FIXTURE" --sort collisions)" Grow
  same "$(reported '.functions[0].name' "$FIXTURE" --sort allocations)" Parse
}

@test "--by-module nests each function under its module" {
  run -0 atpos-prof report "$FIXTURE" --by-module --filter a
  [[ $output =~ $'\n   app/main.c '[^$'\n']*$'\n*    =Wait '[^$'\n']*$'\n     main '[^$'\n']*$'\n   app/parse.c ' ]]
}

@test "the fewest functions that make up 80% are marked" {
  same "$(reported '[.functions[] | select(.hot).name]' "$PROFILE_2008")" '["FindRelocAtPos","FindSymbolAtPos"]'
  same "$(atpos-prof report "$FIXTURE" | grep -c '^\*  ')" 3
}

@test "a row that is mostly hook cost is flagged" {
  same "$(reported '[.functions[] | select(.mostly_hook_cost).name]' "$FIXTURE")" '["Grow"]'
  atpos-prof report "$FIXTURE" | grep '^~  Grow'
  atpos-prof report "$FIXTURE" --format html | grep -E '>Grow</td><td[^>]*>~[0-9]'
}

@test "the report says what is measured, sampled, estimated and blocked" {
  atpos-prof report "$FIXTURE" | head -n 1 | grep -F '10.00 s, measured (trace)'
  atpos-prof report "$FIXTURE" --format html | grep '8.00 s on the CPU or waiting for it, and 2.00 s blocked.*500 ms was taken off'
  atpos-prof report "$PROFILE_2008" | head -n 1 | grep -F '454.07 s in 45,407 samples (gprof)'
  atpos-prof report "$PROFILE_2008" | grep 'total (estimate)'
  atpos-prof report "$PROFILE_2008" --callers | grep 'total (estimated)'
}

@test "--top and --filter choose rows, and shares stay those of the whole run" {
  same "$(reported '[.functions[] | .name, .share]' "$FIXTURE" --filter Wa --top 1)" '["=Wait",0.2]'
  atpos-prof report "$FIXTURE" --filter nothing | grep 'No function to show'
}

@test "a shortened list says what it leaves out, and a cut table does not claim 80%" {
  atpos-prof report "$FIXTURE" --top 2 | tr -s '\n ' ' ' |
    grep '2 of 6 functions are shown; the others have 30.0%. $'
  same "$(atpos-prof report "$FIXTURE" --top 2 | wc -l)" 5
  atpos-prof report "$FIXTURE" --top 2 --callers | grep '2 of 6 functions'
  atpos-prof report "$FIXTURE" --top 2 --format html | grep -c 'the others have 30.0%'
  same "$(reported .omitted_functions "$FIXTURE" --top 2)" 4
  edited '.total_seconds = 20'
  atpos-prof report edited.json | grep 'holds less than 80% of the run'
}

@test "a table by self time has no rows of 0 s, and no warning about source that it does not show" {
  printf 'main;Work 900\n' >stacks.txt
  run -1 grep main < <(atpos-prof report stacks.txt)
  atpos-prof report stacks.txt --sort total | grep main
  edited '.warnings = ["a.c is newer than a, so annotate may show other text than was compiled", "other"]'
  same "$(atpos-prof report edited.json | grep warning)" 'warning: other'
  same "$(atpos-prof diff edited.json edited.json | grep warning)" 'warning: other'
  atpos-prof report edited.json --format html | grep -q 'is newer than'
}

@test "--sort total ranks by the time with callees" {
  same "$(reported '[.functions[].name]' "$FIXTURE" --sort total)" '["main","Table<img src=x>::find","Walk","Parse","=Wait","Grow"]'
}

@test "--focus keeps the stacks through a function, in tables and exports" {
  same "$(reported '.total_seconds, (.functions[] | [.name, .calls, .self_seconds, .total_seconds]), [.types[].name]' "$FIXTURE" --focus Walk)" \
    '5.25
["Table<img src=x>::find",100,4,4]
["Walk",6,1.25,5.25]
["main",1,0,5.25]
["Node"]'
  same "$(atpos-prof report "$FIXTURE" --focus Grow --format folded)" 'main;Parse;Table<img src=x>::find;Grow 250000000'
  atpos-prof report "$FIXTURE" --focus Walk | tr -s '\n ' ' ' | grep 'in the stacks through Walk (52.5% of the run)'
  refuses 1 "no function 'Wlak'" atpos-prof report "$FIXTURE" --focus Wlak
  refuses 1 'needs call stacks' atpos-prof report "$PROFILE_2008" --focus CutRange
}

@test "--calls-from joins sampled times with exact counts, and gives the time a call" {
  printf 'main;Parse 30\nmain;Walk;Walk 12\nmain;Walk;memcpy 6\n' >samples.txt
  same "$(reported '.functions[] | select(.name | test("Parse|Walk|memcpy|Grow")) | [.name, .calls, .self_seconds_per_call, .total_seconds_per_call]' samples.txt --calls-from "$FIXTURE")" \
    '["Parse",2,15,15]
["Walk",6,2,3]
["memcpy",null,null,null]
["Grow",4000,null,null]'
  same "$(reported '[.edges[] | select(.callee == "Parse") | .calls, .seconds], (.types | length)' samples.txt --calls-from "$FIXTURE" --callers)" $'[2,30]\n4'
  atpos-prof report samples.txt --calls-from "$FIXTURE" | grep 'self/call'
  atpos-prof report samples.txt --calls-from "$FIXTURE" --format csv | grep '^Walk,.*,2,3$'
  same "$(reported '.functions[0] | [.name, .calls]' "$FIXTURE" --calls-from "$FIXTURE" --focus Walk)" '["Table<img src=x>::find",100]'
}

@test "--calls-from refuses counts that cannot belong, and doubts those of other work" {
  echo 'other 5' >samples.txt
  refuses 1 'samples.txt counts no calls' atpos-prof report "$FIXTURE" --calls-from samples.txt
  refuses 1 'none of its functions' atpos-prof report samples.txt --calls-from "$FIXTURE"
  edited '.facts.command = "./traced small"'
  refuses 2 'overwrite' atpos-prof report "$FIXTURE" --calls-from edited.json -o edited.json
  reported '.warnings[]' "$FIXTURE" --calls-from edited.json | grep "is of './traced small'"
}

write_cxx_names() {
  edited '.functions[1][0] = "_ZNK3geo4Grid3SumEi" | .functions[3][0] = "_ZNK3geo4Grid3SumEd" | .functions[4][0] = "_ZN4List3SumEv"'
}

@test "people read C++ names demangled, and scripts find both forms" {
  write_cxx_names
  for format in text html dot folded speedscope callgrind; do
    atpos-prof report edited.json --format $format >out.txt
    grep -cF 'geo::Grid::Sum(int)' out.txt
    run -1 grep _ZN out.txt
  done
  same "$(reported '.functions[] | [.name, .demangled_name]' edited.json --filter 'Sum(int)')" '["_ZNK3geo4Grid3SumEi","geo::Grid::Sum(int) const"]'
  same "$(reported '.edges[] | [.callee, .demangled_callee]' edited.json --filter _ZN4List --callers)" '["_ZN4List3SumEv","List::Sum()"]'
  atpos-prof report edited.json --format csv | grep '^_ZN4List3SumEv,.*,List::Sum()$'
}

@test "an option takes a C++ name mangled, whole or in part, if that leaves no doubt" {
  write_cxx_names
  for name in _ZNK3geo4Grid3SumEi 'geo::Grid::Sum(int) const' 'Sum(int)' 'parse.c:Grid::Sum(int)'; do
    same "$(reported .total_seconds edited.json --focus "$name")" 2.25
  done
  same "$(reported .total_seconds edited.json --focus Grid::Sum)" 7.5
  refuses 1 'could be several' atpos-prof report edited.json --focus Sum
  refuses 1 'no function' atpos-prof report edited.json --focus 'Grid::Sum(char)'
}

@test "--callers gives each edge its own time, whatever its share of the calls" {
  same "$(reported '.edges[] | [.caller, .calls, .seconds]' "$FIXTURE" --callers --filter find)" \
    '["Walk",100,4]
["Parse",900,1.25]
["Table<img src=x>::find",4000,0.25]'
  atpos-prof report "$FIXTURE" --callers --filter find | grep -E 'called by Walk +4.00 s +40.0% .* 100$'
}

@test "no line is wider than 100 columns, with long names, wide characters and large counts" {
  edited '.functions[] |= (.[0] += "::" + "幅é" * 90 | .[1] = "folder/" * 30 + .[1])
    | .paths[][2,6,7] += 123456789012 | .warnings = ["word " * 60 + "x" * 300] | .sources[0][1] |= "y" * 200 + .'
  {
    atpos-prof report edited.json
    atpos-prof report edited.json --by-module
    atpos-prof report edited.json --callers
    atpos-prof diff edited.json "$PROFILE_2008"
    atpos-prof annotate edited.json
  } >all.txt
  [ "$(widest_line <all.txt)" -le 100 ]
}

@test "colour is for terminals only, and never under NO_COLOR" {
  cp "$FIXTURE" p.json
  unset NO_COLOR
  TERM=xterm script -qec 'atpos-prof report p.json' /dev/null | grep -q $'\e\\['
  TERM=xterm NO_COLOR=1 script -qec 'atpos-prof report p.json' /dev/null >plain.txt
  TERM=xterm script -qec 'atpos-prof report p.json -o saved.txt' /dev/null
  atpos-prof report p.json >piped.txt
  run -1 grep $'\e' plain.txt saved.txt piped.txt
}

@test "a name cannot drive the terminal" {
  edited '.functions[0][0] = "a\u001b[2Jb\nc" | .facts.command = "\u001b]0;x\u0007" | .warnings = ["\u009b1m"]'
  atpos-prof report edited.json >out.txt
  grep -F 'a [2Jb c' out.txt
  run -1 grep -e $'\e' -e $'\xc2\x9b' out.txt
}

@test "a mistyped command, key, format or encoding gets the choices and exit status 2" {
  refuses 2 'diff, amdahl' atpos-prof reprot
  refuses 2 'time, calls, function, errors, collisions, allocations, type, count, name' \
    atpos-prof report "$FIXTURE" --sort tiem
  refuses 2 'folded, speedscope' atpos-prof report "$FIXTURE" --format xml
  refuses 2 'iconv --list' atpos-prof report "$FIXTURE" --encoding klingon
  refuses 2 'whole number' atpos-prof report "$FIXTURE" --top -1
  refuses 2 'name a profile' atpos-prof report
  refuses 2 'too many' atpos-prof report "$FIXTURE" "$FIXTURE"
  refuses 2 'unrecognized' atpos-prof report "$FIXTURE" --colour
}

@test "every command has --help with an example, and --version" {
  for command in '' report diff amdahl annotate; do
    atpos-prof ${command:+"$command"} --help | grep -A4 '^Example' | grep "atpos-prof $command"
    atpos-prof ${command:+"$command"} --version | grep -E '^atpos-prof [0-9]+\.'
  done
}

@test "sorting by a figure that the profile lacks says so" {
  echo 'main;parse 400' >stacks.txt
  for key in calls count errors collisions allocations type; do
    atpos-prof report stacks.txt --sort $key 2>&1 >/dev/null | grep -e "--sort $key: .*no such figure"
    [ "$(atpos-prof report "$FIXTURE" --sort $key 2>&1 >/dev/null)" = '' ]
  done
}
