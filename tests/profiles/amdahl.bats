#!/usr/bin/env bats
# atpos-prof amdahl.

load reading

predicted() {
  atpos-prof amdahl --format json "${@:2}" | jq -c "$1"
}

@test "the two lookups of 2008 have a ceiling of 10.3" {
  atpos-prof amdahl "$PROFILE_2008" --speed-up FindRelocAtPos --speed-up FindSymbolAtPos | grep 'Ceiling: 10.3×'
  atpos-prof amdahl "$PROFILE_2008" --speed-up FindRelocAtPos FindSymbolAtPos | grep 'Ceiling: 10.3×'
}

@test "amdahl applies each factor to its function" {
  same "$(atpos-prof amdahl "$FIXTURE" --format json --speed-up 'Table<img src=x>::find=5' --speed-up =Wait=2 |
    jq -c '[.share, .predicted_seconds, .gain, (.ceiling * 3 | round)]')" '[0.7,5,2,10]'
  atpos-prof amdahl "$FIXTURE" --speed-up Parse=0.5 | grep 'Predicted gain: 0.91×, to 11.00 s'
}

@test "amdahl takes a C++ operator's name whole" {
  edited '.functions[1][0] = "Key::operator==(Key const&)"'
  atpos-prof amdahl edited.json --speed-up 'Key::operator==(Key const&)' | grep 'Ceiling: 1.11×'
  atpos-prof amdahl edited.json --speed-up 'Key::operator==(Key const&)=2' | grep 'gain: 1.05×'
}

@test "amdahl takes all namesakes, or the one in a file" {
  edited '.functions[1,4][0] = "Helper"'
  atpos-prof amdahl edited.json --speed-up Helper | grep 'That is 30.0%'
  atpos-prof amdahl edited.json --speed-up parse.c:Helper | grep 'That is 10.0%'
}

@test "removing all of a run has no ceiling" {
  edited '.paths[1:][][3] = 0 | .total_seconds = 0.5'
  atpos-prof amdahl edited.json --speed-up main | grep 'Ceiling: unbounded'
}

@test "amdahl refuses what it cannot predict from, and suggests names" {
  refuses 1 "no function 'ResolveLocaton'" atpos-prof amdahl "$PROFILE_2008" --speed-up ResolveLocaton
  grep '^  ResolveLocation,' refusal.err
  refuses 1 'named twice' atpos-prof amdahl "$FIXTURE" --speed-up Parse --speed-up Parse=2
  for factor in 0 -2 fast '' 2,5 nan; do
    refuses 2 'above 0' atpos-prof amdahl "$FIXTURE" --speed-up "Parse=$factor"
  done
  refuses 2 '--speed-up' atpos-prof amdahl "$FIXTURE"
  edited '.total_seconds = 0'
  refuses 1 'no time' atpos-prof amdahl edited.json --speed-up Parse
}

@test "--with-callees speeds up all below a function, and no time counts twice" {
  same "$(predicted '[.functions[].self_seconds, .gain]' "$FIXTURE" --with-callees --speed-up Walk=21)" '[5.25,2]'
  same "$(predicted '[.functions[].self_seconds]' "$FIXTURE" --with-callees --speed-up main=2 Walk Grow)" '[4.5,5.25,0.25]'
}

@test "--with-callees takes gprof's estimate, for one function" {
  atpos-prof amdahl "$PROFILE_2008" --with-callees --speed-up FindRelocAtPos | grep '45.4% of a run of 454.07 s (estimated)'
  refuses 1 'only one function' atpos-prof amdahl "$PROFILE_2008" --with-callees --speed-up FindRelocAtPos FindSymbolAtPos
  refuses 1 'how long the callees' atpos-prof amdahl "$PROFILE_2008" --with-callees --speed-up CutRange
}

@test "waiting for another thread is not work, but a sleep is time that stays" {
  atpos-prof amdahl "$FIXTURE" --speed-up 'Table<img src=x>::find=5' | grep 'Ceiling: 2.00×'
  edited '.paths[6] += [2]'
  same "$(predicted '[.work_seconds, .share, .gain]' edited.json --speed-up 'Table<img src=x>::find=5')" '[8,0.625,2]'
  same "$(predicted .ceiling edited.json --speed-up =Wait=2)" 1
  atpos-prof amdahl edited.json --speed-up Parse | grep 'leaves out 2.00 s that threads spent waiting'
  atpos-prof report edited.json | grep -E '=Wait +2.00 s .* 2.00 s +2.00 s +2.00 s '
}

@test "where a profile does not mark waiting, work is what the CPU or the clock saw" {
  edited '.wall_seconds = 6.5 | .cpu_seconds = 6'
  same "$(predicted '[.work_seconds, .gain]' edited.json --speed-up 'Table<img src=x>::find=5')" '[6,3]'
}

@test "amdahl says when its gain is not that of the clock" {
  edited '.wall_seconds = 5'
  atpos-prof amdahl edited.json --speed-up Parse | grep 'Threads ran side by side'
  edited '.mode = "sample" | .wall_seconds = 30'
  atpos-prof amdahl edited.json --speed-up Parse | grep 'The gain is of CPU time'
  edited '.mode = "sample" | .wall_seconds = 30 | .asleep_seconds = 7'
  atpos-prof amdahl edited.json --speed-up Parse | grep 'slept for 7.00 s, and that will stay'
  edited '.mode = "sample" | .wall_seconds = 30 | .asleep_seconds = 0'
  run -0 atpos-prof amdahl edited.json --speed-up Parse
  [[ $output != *stay* ]]
}
