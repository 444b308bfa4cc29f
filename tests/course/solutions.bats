#!/usr/bin/env bats
# Every reference solution against every lab that takes a back end of one's own.

load ../common
load course

# The first check that fails. NAME+ is that back end with its schedule switched.
table() {
  cat <<'TABLE'
back_end lookups cuts    windows cache   open
cursor   pass    growth  growth  misses  cost
hash     pass    pass    windows windows cost
tree     pass    pass    pass    misses  cost
btree    pass    pass    pass    pass    cost
flat     pass    pass    pass    pass    pass
cursor+  .       .       .       .       cost
hash+    .       .       .       .       back_end
tree+    .       .       .       .       back_end
btree+   .       .       .       .       back_end
TABLE
}

# column_holds LAB: grades the back ends as one class, which shares the work on naive.
column_holds() {
  local name
  table | awk -v lab="$1" 'NR == 1 { while ($++column != lab && column < NF); next }
    $column != "." { print $1, $column }' | LC_ALL=C sort >expected
  mkdir class
  while read -r name _; do
    if [[ $name == *+ ]]; then
      edited "$INDEX/${name%+}.c" "= SCHEDULE_SWEEP" "= SCHEDULE_PENDING" >"class/$name.c"
    else
      cp "$INDEX/$name.c" class/
    fi
  done <expected
  atpos grade "$1" class | tee grades.csv
  awk -F, 'NR > 1 { print $1, $5 == 100 ? $6 : $8 }' grades.csv | LC_ALL=C sort | diff expected -
}

@test "the table has every back end but naive" {
  diff <(table | awk 'NR > 1 && !/\+/ { print $1 }' | sort) \
    <(basename -s .c "$INDEX"/*.c | grep -vx naive | sort)
}

@test "the lookups lab" {
  column_holds lookups
}

@test "the cuts lab, where progress towards a bar earns part of its points" {
  column_holds cuts
  grep -E '^cursor,[^,]*,cuts,2008,(6[1-9]|[78][0-9]),fail,' grades.csv
}

@test "the windows lab" {
  column_holds windows
}

@test "the cache lab" {
  column_holds cache
}

@test "the open lab" {
  column_holds open
}

@test "keys that never change do not pass with a poor hash function" {
  sed -E '/^ATPOS_HELPER unsigned HashBlockNumber/,/^}/ s/return .*/return number \& 1;/' \
    "$INDEX/hash.c" >poor.c
  run -1 atpos grade hash poor.c
  shows "^FAIL +(cost|growth) "
}

@test "tree passes under its lab's old name, from a prefix with no sources, when clang compiles it" {
  copy_grader "my prefix"
  cp "$INDEX/tree.c" ./-tree.c
  CC=clang run -0 "my prefix/bin/atpos" grade tree --seed secret -- -tree.c
  shows "^PASS: the lab 'tree' scores 100 of 100"
}

@test "results.json is the same twice, whatever the environment" {
  run -1 atpos grade cache "$INDEX/tree.c" --json
  local first=$output
  PADDING=$(printf '%5000s' '') run -1 atpos grade cache "$INDEX/tree.c" --json
  [[ $output == "$first" ]]
  jq -e '([.tests[].max_score] | add) == 100 and ([.tests[].score] | add) == .score
    and [.tests[].name] == ["build", "contract", "output", "cost", "windows", "misses"]
    and (.leaderboard[0] | .value > 10 and .value < 100 and .order == "asc")' <<<"$output"
}
