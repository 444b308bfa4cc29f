#!/usr/bin/env bats
# One small study of the generated workload, and all that it leaves behind.

load ../common
load kit

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  make_kit naive cursor hash tree flat
  rm kit/libexec/atpos/trace/atpos-ld-naive
  objcopy --redefine-sym 'IsBinaryDataRange=Table<img src=x>::find' \
    {"$ATPOS_BUILD",kit}/libexec/atpos/trace/atpos-ld-naive
  atpos study --scale 0.08 --seed 7 --runs 6 --fact commit=abc123 --out "résumé d'étude" >printed
  ln -s "résumé d'étude" out
}

setup() {
  cd "$BATS_FILE_TMPDIR" || return
}

@test "every back end is timed, in the course's order, and all wrote the program that is kept" {
  jq -e '[.back_ends[].name] == ["naive", "cursor", "hash", "tree", "flat"]' out/summary.json
  jq -e --arg sum "$(sha256sum <out/program | cut -c1-64)" '
    .sha256 == $sum and all(.back_ends[]; .sha256 == $sum and .executed and .peak_bytes > 0)
  ' out/summary.json
  grep -F "right checksum, $(qemu-m68k out/program), under" <(tr -s '\n ' ' ' <printed)
}

@test "speed-ups and gains are the ratios of the recorded medians" {
  jq -e 'def near(a; b): (a / b - 1 | fabs) < 1e-6;
    .back_ends as $all | all(range(1; 5);
      near($all[.].speed_up; $all[0].seconds / $all[.].seconds) and
      near($all[.].measured_gain; $all[. - 1].seconds / $all[.].seconds))
    and all($all[]; .seconds >= (.runs | min) and .seconds <= (.runs | max))' out/summary.json
}

@test "the lookups' seconds are those of the saved profile" {
  atpos-prof report --format json out/naive.json >naive-report.json
  jq -e --slurpfile report naive-report.json '
    ([$report[0].functions[] | select(.name | test("^Find(Reloc|Symbol)AtPos$")).total_seconds]
      | add) / .back_ends[0].lookup_seconds - 1 | fabs < 1e-6' out/summary.json
}

@test "the ceiling is the one that atpos-prof amdahl gives for the functions that a step fixes" {
  local -a functions
  mapfile -t functions < <(jq -r '.back_ends[1].fixed_functions[] | "--speed-up=\(.)=inf"' \
    out/summary.json)
  ceiling=$(awk '$1 == "naive" && $3 == "cursor"' printed | grep -o '[0-9.,]*×' | head -1)
  [[ -n $ceiling ]]
  atpos-prof amdahl out/naive.json "${functions[@]}" | grep -F " $ceiling"
}

@test "the baseline is recorded in three modes, and each profile says where it came from" {
  jq -se '[.[].mode] == ["trace", "gprof", "sample"]' out/naive{,-gprof,-sample}.json
  for profile in out/{naive,naive-gprof,naive-sample,cursor,hash,tree,flat}.json; do
    jq -e '.facts | .seed == "7" and .commit == "abc123" and .machine and .compiler' "$profile"
  done
  run ! grep -rF "$BATS_FILE_TMPDIR" out/
}

@test "growth is measured at four scales" {
  jq -e '[.growth.points[].size] == [0.01, 0.02, 0.04, 0.08]
    and ([.growth.exponents[] | numbers] | length) == 5' out/summary.json
}

@test "text that is not for a terminal has no escapes, and fits 100 columns" {
  run ! grep $'\033' printed
  (($(widest_line <printed) <= 100))
}

@test "the page is small, whole, and gives the command that makes it again" {
  (($(stat -c %s out/report.html) < 3000000))
  for section in replay steps flame-graphs callers growth tables run; do
    grep -q "<h2 id=\"$section\">" out/report.html
  done
  grep -q 'atpos study --scale 0.08 --seed 7' out/report.html
  grep -q "$(jq -r .sha256 out/summary.json)" out/report.html
  run ! grep -E '\{\{\w+\}\}|[ >-](nan|inf)\b|\(null\)' out/report.html
}

@test "in a browser the page zooms, searches, sorts and fits, and names stay text" {
  node "$BATS_TEST_DIRNAME/study_page.js"
}

@test "--check passes on the same workload, and names a call count that differs" {
  cd "$BATS_TEST_TMPDIR"
  cp -rL "$BATS_FILE_TMPDIR/out" recorded
  atpos study --scale 0.08 --seed 7 --runs 1 --back-ends hash,flat --check recorded

  jq '(.functions | map(.[0]) | index("CutRange")) as $cut
    | (first(.paths[] | select(.[1] == $cut))[2]) += 1' recorded/hash.json >changed
  mv changed recorded/hash.json
  run -1 atpos study --scale 0.08 --seed 7 --runs 1 --back-ends hash --check recorded
  grep -E 'hash: call counts.*CutRange.*MISSED' <<<"$output"
}
