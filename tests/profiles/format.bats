#!/usr/bin/env bats
# The members of a profile that the first release did not write, and names in C++.

load ../common

# change FILTER saves a changed copy of the first release's profile.
change() {
  jq "$1" "$ATPOS_SOURCE/tests/profiles/data/version-1.json" >profile.json
}

@test "a damaged line time, run, wait or flag is refused by name" {
  while IFS='|' read -r filter message; do
    change "$filter"
    run -1 atpos-prof report profile.json
    [[ $output == *"$message"* ]]
  done <<'END'
.line_times = [[999, 0, 1, 0, 0, 0]]|line_times[0]: path is out of range
.line_times = [[0, 999, 1, 0, 0, 0]]|line_times[0]: source is out of range
.runs = [[1, 1, -1]]|runs[0]: wall_seconds must be a time
.runs = [1]|runs[0]: the run must be an array
.paths[0][8] = "long"|paths[0]: waiting_seconds must be a time
.functions[0][4] = 1|functions[0]: object must be a string
.is_distorted = 1|is_distorted must be true or false
END
}

@test "a stored name is demangled, unless it is no C++ name or would grow without bound" {
  # Each parameter is a pair of the one before, so the last would be 2^30 times the first.
  bomb=_Z1f1PIiiE
  for index in {0..9} {A..T}; do bomb+="S_IS${index}_S${index}_E"; done
  for pair in '_ZN4Grid4StepEi=Grid::Step(int)' _Zebra=_Zebra "$bomb=_Z1f1PIiiES_IS0_S0_E"; do
    change ".functions[0][0] = \"${pair%=*}\""
    timeout 20 atpos-prof report profile.json --format folded | grep -F "${pair#*=}"
  done
}

@test "a total that its paths contradict gets a warning" {
  for total in 0.1 1000; do
    change ".total_seconds = $total"
    atpos-prof report profile.json | grep "warning: .*total_seconds is $total, but its paths add up to 10,"
  done
}
