#!/usr/bin/env bats
# The index benchmark: benchmarks/index/.

load ../common

RUN=$ATPOS_SOURCE/benchmarks/index/run
PROGRAMS=$ATPOS_BUILD/bench-index/bin

# row EXPERIMENT X: that row of out/index.txt, with single spaces.
row() {
  awk -v name="$1" -v x="$2" '$1 == "#" { table = $2 } table == name && $1 == x { $1 = $1; print }' \
    out/index.txt
}

# The benchmark of a back end whose times are the lines of NAME.times, one for each run.
write_stand_in() {
  cat >"$1" <<EOF
#!/usr/bin/env bash
time=\$(head -n 1 $1.times) && sed -i 1d $1.times
"$PROGRAMS/btree" 1000 | awk -v time="\$time" '{ print \$1, \$2, time }'
EOF
  chmod +x "$1"
}

@test "every back end gets a time in every experiment, and a line in the plot" {
  local names=(naive cursor hash tree btree flat) experiment name
  RUNS=1 ITEMS=1000 "$RUN" out "${names[@]/#/$PROGRAMS/}"
  [[ $(row cut items) == "items ${names[*]}" ]]
  for experiment in 'insert 1000' 'join 1000' 'cut 1000' 'find-in-order 1000' \
    'find-at-random 1000' 'find-by-window 65536' 'find-by-spacing 16384'; do
    [[ $(row "${experiment% *}" "${experiment#* }") =~ ^[0-9]+(\ [0-9]+\.[0-9]){6}$ ]]
  done
  for name in "${names[@]}"; do
    grep -q ">$name<" out/index.svg
  done
}

@test "a cell is the median of the runs, by value" {
  write_stand_in first
  write_stand_in second
  printf '%s\n' 100.0 9.0 20.0 >first.times
  printf '%s\n' 3.0 1.0 2.0 >second.times
  RUNS=3 "$RUN" out ./first ./second
  [[ $(row join 1000) == "1000 20.0 2.0" ]]
}

@test "a back end that fails ends the benchmark, with no results" {
  run -1 env RUNS=1 ITEMS=1000 "$RUN" out "$(type -P false)" "$PROGRAMS/btree"
  [[ ! -e out ]]
}

@test "a wrong number of items or runs is refused" {
  run -2 env ITEMS=10k "$RUN" out "$PROGRAMS/btree"
  [[ $output == *"a whole number from 1000 to 1000000"* ]]
  run -2 env RUNS=0 "$RUN" out "$PROGRAMS/btree"
  [[ $output == usage:* ]]
}
