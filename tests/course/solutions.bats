#!/usr/bin/env bats
# Every file that students are given, and every model answer, against every lab.

load ../common
load course

# Scores. The first five rows are given to students, so none may pass the starter's 20. No answer
# passes a later lab either: it earns at most the part for a result that it really has. A dash is no
# score, and a dot is not tried. NAME+ is that back end with the pending schedule.
table() {
  cat <<'TABLE'
file          lookups mystery cuts windows cache open
start-lookups 20      -       20   20      20    20
start-cuts    20      -       20   20      20    20
start-windows 20      -       20   20      20    20
start-open    20      -       20   20      20    20
mystery       20      20      20   20      20    20
cursor        100     -       20   20      20    20
repaired      20      100     20   20      20    20
better-hash   .       .       40   .       .     .
hash          100     60      100  20      20    20
arrays        .       -       100  20      50    20
tree          100     60      100  100     20    20
btree         100     60      100  20      100   20
flat          100     -       100  20      50    100
hash+         .       .       .    .       .     60..99
btree+        .       .       .    .       .     60..99
TABLE
}

setup_file() {
  mkdir "$BATS_FILE_TMPDIR/files" && cd "$BATS_FILE_TMPDIR/files" || return
  local name
  cp "$INDEX"/*.c "$ATPOS_SOURCE/tests/course/data/arrays.c" .
  for name in lookups cuts windows open; do
    cp "$LABS/$name/start.c" "start-$name.c"
  done
  for name in hash btree; do
    edited "$name.c" "= SCHEDULE_SWEEP" "= SCHEDULE_PENDING" >"$name+.c"
  done
  edited start-cuts.c "return key;" "return key / BLOCK_SIZE;" >better-hash.c
  atpos grade mystery --seed 2008 --start mystery.c
  atpos grade mystery --seed 2008 --key | patch --silent --output repaired.c mystery.c
}

# column_holds LAB FILE...: grades those files as one class, which shares the work on naive.
# `make check-marks` grades the whole column, which takes minutes.
column_holds() {
  local name
  table | awk -v lab="$1" -v all="${ALL_MARKS:-}" -v some=" ${*:2} " '
    NR == 1 { while ($++column != lab && column < NF); next }
    $column != "." && (all || index(some, " " $1 " ")) { print $1, $column }' >expected
  mkdir class
  while read -r name _; do
    cp "$BATS_FILE_TMPDIR/files/$name.c" class/
  done <expected
  run --separate-stderr atpos grade "$1" class --seed 2008
  awk -F, 'NR > 1 { print $1, ($5 == "" ? "-" : $1 ~ /[+]/ && $5 >= 60 && $5 < 100 ? "60..99" : $5) }' <<<"$output" |
    sort | diff <(sort expected) -
}

@test "the table has every back end, and each is the solution of one lab" {
  for name in $(basename -s .c "$INDEX"/*.c | grep -vx naive); do
    table | grep "^$name "
    realpath "$LABS"/*/solution/* | grep -x "$INDEX/$name.c"
  done
  cmp "$LABS"/{windows,cache}/start.c
}

@test "the lookups lab" {
  column_holds lookups start-windows cursor
}

@test "the mystery lab" {
  column_holds mystery start-windows hash
}

@test "the cuts lab" {
  column_holds cuts better-hash hash
}

@test "the windows lab" {
  column_holds windows arrays tree
}

@test "the cache lab" {
  column_holds cache arrays btree
}

@test "the open lab" {
  column_holds open hash+ flat
}

@test "every other lab is sound, and the files of all labs but itself earn nothing in it" {
  local ini lab file other
  for ini in "$LABS"/*/lab.ini; do
    ! grep -q '^build=back-end' "$ini" || continue
    lab=${ini%/*}
    run -0 atpos grade "$lab" --verify
    file=$(sed -n 's/^file=//p' "$ini")
    rm -rf class && mkdir class
    cp "$BATS_FILE_TMPDIR/files/mystery.c" "class/mystery.${file##*.}"
    for other in "$LABS"/*/{start.c,solution/*.c}; do
      [[ $other == "$lab"/* ]] || cp "$other" "class/$(tr -c 'a-z\n' - <<<"${other#"$LABS"/}").${file##*.}"
    done
    run -0 atpos grade "$lab" class
    awk -F, 'NR > 1 && $5 != 0 { exit 1 }' <<<"$output"
  done
}

@test "the new tools' checks catch a slip at a limit, and scan's two bars earn points apart" {
  edited "$LABS/scan/solution/scan.c" "slack < reach" "slack <= reach" >limit.c
  run -1 atpos grade scan limit.c
  shows "^FAIL +output"
  edited "$LABS/lister/solution/lister.c" "symbol->st_shndx < SHN_LORESERVE" true >absolute.c
  run -1 atpos grade lister absolute.c
  shows "^FAIL +output"
  edited "$LABS/scan/solution/scan.c" "record.r_addend % 2 != 0" 0 >odd.c
  run -1 atpos grade scan odd.c
  shows "^FAIL +refusal"
  edited "$LABS/map/solution/map.c" "left = size + ARENA_BYTES" "left = ARENA_BYTES" >arena.c
  run -1 atpos grade map arena.c
  shows "^FAIL +output"
  edited "$LABS/inlines/solution/inlines.c" "(left->start > right->start) - (left->start < right->start)" \
    "(int)(left->start - right->start)" >wraps.c
  run -1 atpos grade inlines wraps.c
  shows "^FAIL +output"
  run -1 atpos grade scan "$LABS/scan/scan.c"
  shows "^FAIL +branches"
  shows "scores 20 of 100"
}

@test "keys that never change do not pass with a poor hash function" {
  sed -E '/^ATPOS_HELPER unsigned HashBlockNumber/,/^}/ s/return .*/return number \& 1;/' \
    "$INDEX/hash.c" >poor.c
  run -1 atpos grade cuts poor.c
  shows "^FAIL +jumps "
}

@test "a prefix with no sources grades a lab of ours, with clang, and a lab elsewhere" {
  mkdir -p "my prefix"/{bin,libexec/atpos}
  cp "$ATPOS_BUILD/bin/atpos" "my prefix/bin/"
  cp -r "$ATPOS_BUILD/libexec/atpos/grade" "my prefix/libexec/atpos/"
  cp -r "$ATPOS_BUILD"/{include,share} "my prefix/"
  cp "$INDEX/cursor.c" ./-cursor.c
  PATH=/usr/bin:/bin CC=clang run -0 "my prefix/bin/atpos" grade lookups --seed secret -- -cursor.c
  shows "^PASS: the lab 'lookups' scores 100 of 100"
  write_lab sums
  run -0 "my prefix/bin/atpos" grade ./sums sums/solution/sum.c
}

@test "results.json is the same twice, whatever the environment" {
  run -1 atpos grade cache "$INDEX/tree.c" --json
  local first=$output
  PADDING=$(printf '%5000s' '') run -1 atpos grade cache "$INDEX/tree.c" --json
  [[ $output == "$first" ]]
  jq -e '([.tests[].max_score] | add) == 100 and ([.tests[].score] | add) == .score
    and [.tests[].name] == ["build", "contract", "output", "jumps", "windows", "cost", "misses", "descents"]
    and (.leaderboard[0] | .value > 10 and .value < 100 and .order == "asc")' <<<"$output"
}
