#!/usr/bin/env bats
# One small study of the generated workload, and all that it leaves behind.

load ../common
load ../kit

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  make_kit naive cursor hash tree btree flat
  atpos study --scale 0.05 --seed 7 --runs 2 --fact commit=abc123 --out "résumé d'étude" >printed
  ln -s "résumé d'étude" out
}

setup() {
  cd "$BATS_FILE_TMPDIR" || return
}

@test "every back end is timed, in the course's order, and all wrote the program that is kept" {
  jq -e '.format_version == 2 and [.steps[].name] - ["btree+pending"]
    == ["naive", "cursor", "hash", "tree", "btree", "flat"]' out/summary.json
  jq -e --arg sum "$(sha256sum <out/program | cut -c1-64)" '
    .sha256 == $sum and all(.steps[], .threads[], .grid[]; .sha256 == $sum and .executed)
  ' out/summary.json
  grep -F "right checksum, $(qemu-m68k out/program), in the" <(tr -s '\n ' ' ' <printed)
}

@test "each step is compared with the one that it builds on, and the schedule is a step" {
  jq -e '[.steps[] | "\(.previous) \(.name)"] == ["null naive", "naive cursor", "cursor hash",
    "cursor tree", "tree btree", "btree btree+pending", "btree+pending flat"]' out/summary.json
  jq -e --argjson cores "$(nproc)" '[.threads[] | "\(.previous) \(.name)"]
    == if $cores > 1 then ["flat flat+threads"] else [] end' out/summary.json
}

@test "the grid has every back end under both schedules" {
  jq -e '[.grid[] | select(.seconds > 0) | [.back_end, .schedule]]
    == [.steps[].name | select(. != "btree+pending") | [., "sweep"], [., "pending"]]' out/summary.json
}

@test "a gain comes from the rounds' ratios, and from two rounds it has no interval" {
  jq -e 'def gain_over($before): $before.runs[0] / .runs[0] * $before.runs[1] / .runs[1] | sqrt;
    def near(a; b): (a / b - 1 | fabs) < 1e-6;
    INDEX(.steps[]; .name) as $steps | all(.steps[1:][];
      near(.speed_up; gain_over($steps.naive)) and near(.measured_gain; gain_over($steps[.previous]))
      and .gain_low == null and .gain_detected == null)' out/summary.json
  grep -F 'naive had only 2 timed runs' printed
}

@test "a lookup reads hundreds of words in the list and tens in the others" {
  jq -e '.counted_scale == 0.05 and (INDEX(.steps[]; .name) | .naive.work.lookup.reads > 500
    and all(.cursor, .hash, .tree, .btree; .work.lookup.reads | . > 5 and . < 100)
    and .flat.work.lookup.calls == 0 and .flat.work.lookup.reads == null
    and .flat.work.cut.calls < .btree.work.cut.calls / 10
    and all(.naive, .cursor, .hash, .tree, .btree; .work | .position.reads > 0 and .cut.instructions > .cut.reads))' out/summary.json
  atpos-prof report --format json out/tree.json >tree-report.json
  jq -e --slurpfile report tree-report.json '.steps[3].work.cut.calls
    == ($report[0].functions[] | select(.name == "CutRange").calls)' out/summary.json
}

@test "annotate finds the lines of a sampled profile" {
  atpos-prof annotate out/cursor-sample.json | grep -F linker/index/parts/lists.h
}

@test "a step's shares are of its one timed total, and the kernel's part is counted" {
  jq -e '.steps[0] | .seconds as $total | .hot_functions
    | (map(.share) | add) >= 0.8 and all((.self_seconds / .share / $total - 1 | fabs) < 1e-6)
  ' out/summary.json
  jq -e 'all(.steps[]; .page_faults > 0 and .peak_bytes > 0 and .cpu_seconds > 0
    and .system_seconds >= 0 and .system_seconds <= .cpu_seconds * 1.000001)' out/summary.json
}

@test "the lookups' seconds are those of the saved profile" {
  atpos-prof report --format json out/naive-sample.json >naive-report.json
  jq -e --slurpfile report naive-report.json '
    ([$report[0].functions[] | select(.name | test("^Find(Reloc|Symbol)AtPos$")).total_seconds]
      | add) / .steps[0].lookup_seconds - 1 | fabs < 1e-6' out/summary.json
}

@test "in each step's profile, lines and system time are within their path, and paths make the link" {
  local step
  for step in naive cursor hash tree btree btree+pending flat; do
    jq -e --arg step "$step" --slurpfile summary out/summary.json '
      ($summary[0].steps[] | select(.name == $step)) as $row
      | (.total_seconds / $row.seconds - 1 | fabs < 1e-3) and $row.lookup_seconds <= $row.seconds
    ' "out/$step-sample.json"
    jq -e -f "$ATPOS_SOURCE/tests/profiles/adds_up.jq" "out/$step-sample.json"
  done
}

@test "the terminal leads with the lookups in the three indexes, and no trace asks for samples" {
  tr -s '\n ' ' ' <printed | grep -E '^The two lookups take .* a list, .* a hash table and .* interval tree'
  run ! grep -l 'sample another' out/*.json
}

@test "the ceiling comes from the declared functions and the earlier step's samples" {
  for name in naive cursor hash tree btree flat; do
    jq -e --arg name "$name" --arg declared "$("atpos-ld-$name" --describe=fixed-functions)" '
      .steps[] | select(.name == $name).fixed_functions | join(" ") == $declared
    ' out/summary.json
  done
  atpos-prof report --format json out/naive-sample.json >naive-samples.json
  jq -e --slurpfile report naive-samples.json '.steps[1] | .fixed_functions as $fixed
    | ([$report[0].functions[] | select(.name | IN($fixed[])).total_seconds] | add
      / $report[0].total_seconds) as $share
    | (.fixed_share - $share | fabs) < 1e-6 and (1 / .predicted_ceiling + $share - 1 | fabs) < 1e-6
  ' out/summary.json
}

@test "every function that a step declares is one of the linker that it builds on" {
  local step previous name
  jq -r '.steps[] | "\(.name) \(.previous) \(.fixed_functions[])"' out/summary.json >declared
  grep -q '^btree+pending btree RelaxBySweeps$' declared
  while read -r step previous name; do
    # In so small a link, the pending schedule may make every cut without the index.
    grep -qF "[\"$name\"," "out/$previous.json" "out/${previous%+*}.json" || { echo "$step: $name" && false; }
  done <declared
}

@test "the baseline is recorded in three modes, and each profile says where it came from" {
  jq -se '[.[].mode] == ["trace", "gprof", "sample"]' out/naive{,-gprof,-sample}.json
  for profile in out/{naive-gprof,{naive,cursor,hash,tree,btree,btree+pending,flat}{,-sample}}.json; do
    jq -e '.facts | .seed == "7" and .commit == "abc123" and .machine and .compiler' "$profile"
  done
  run ! grep -rF "$BATS_FILE_TMPDIR" out/
}

@test "growth is measured at four scales" {
  jq -e '[.growth.points[].size] == [0.01, 0.02, 0.04, 0.08]
    and ([.growth.exponents[] | numbers] | length) == 6' out/summary.json
}

@test "text that is not for a terminal has no escapes, and fits 100 columns" {
  run ! grep $'\033' printed
  (($(widest_line <printed) <= 100))
  (($(grep -c '^hash  ' printed) == 1)) # one table
}

@test "the page is small, whole, and gives the command that makes it again" {
  (($(stat -c %s out/report.html) < 2000000))
  for section in background indexes try rivals steps results growth original method reference; do
    grep -q "<h2 id=\"$section\">" out/report.html
  done
  grep -q 'atpos study --scale 0.05 --seed 7' out/report.html
  grep -q "$(jq -r .sha256 out/summary.json)" out/report.html
  run ! grep -E '\{\{\w+\}\}|[ >-](nan|inf)\b|\(null\)' out/report.html
}

@test "--check repeats the recorded link from a small study, and names what differs" {
  cd "$BATS_TEST_TMPDIR"
  skip_counting
  cp -rL "$BATS_FILE_TMPDIR/out" recorded
  run -0 atpos study --scale 0.01 --runs 1 --back-ends hash --check recorded
  [[ ${lines[0]} == "Confirmed: every back end writes the same bytes, and they are the recorded"* ]]
  grep -E '^hash, the workload at scale 0.01( +[0-9.]+ .?s){2}$' <<<"$output"

  jq '(.functions | map(.[0]) | index("CutRange")) as $cut
    | (first(.paths[] | select(.[1] == $cut))[2]) += 1' "$BATS_FILE_TMPDIR/out/hash.json" >recorded/hash.json
  jq '.sha256 = "other"' "$BATS_FILE_TMPDIR/out/summary.json" >recorded/summary.json
  run -1 atpos study --scale 0.01 --runs 1 --back-ends hash --check recorded
  grep -F 'MISSED hash: call counts unlike the recorded (CutRange): 1,' <<<"$output"
  grep -F 'MISSED hash: outputs unlike the recorded' <<<"$output"
}

@test "--check opens a folder of version 0.1.0" {
  cd "$BATS_TEST_TMPDIR"
  skip_counting
  old=$BATS_TEST_DIRNAME/data/version-1
  run atpos study --runs 1 --check "$old"
  jq -se '[.[0].steps[].name] == ["flat"] and .[0].facts.scale == .[1].facts.scale' \
    atpos-study/summary.json "$old/summary.json"
  grep -E '^MISSED flat: call counts unlike the recorded.*: [0-9]+,' <<<"$output"
}

@test "--check never writes over the study that it checks" {
  cd "$BATS_TEST_TMPDIR"
  skip_counting
  cp -rL "$BATS_FILE_TMPDIR/out" atpos-study
  atpos study --scale 0.01 --runs 1 --back-ends flat --check atpos-study/
  jq -e '.goals | length > 0' atpos-check/summary.json
  ln -s atpos-study alias
  run -2 atpos study --check atpos-study --out alias
  diff -r "$BATS_FILE_TMPDIR/out/" atpos-study
}
