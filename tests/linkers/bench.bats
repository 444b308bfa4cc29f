#!/usr/bin/env bats
# atpos bench, at tiny sizes.
# shellcheck disable=SC2016

load ../common
load ../kit

@test "back ends and peers are timed, their programs run, and all three files agree" {
  atpos bench --out "ré sults" --workloads generated,hello --linkers flat,gnu-ld,mold \
    --scale 0.01 --runs 6 >printed
  cd "ré sults"
  cmp ../printed bench.txt
  (($(widest_line <bench.txt) <= 100))
  jq -e '[.workloads[].linkers[]] | length == 6 and all(.[]; .executed and (.runs | length) == 6
    and .seconds_low <= .seconds and .seconds <= .seconds_high and .code_bytes > 0)' bench.json
  jq -e '.workloads[1] as $hello | $hello.reference == "mold" and
    (.goals[] | select(.what | test("hello.*time")).value) == $hello.linkers[0].ratio' bench.json
  diff <(tail -n +2 bench.csv | cut -d, -f1,3,9,10) <(jq -r '.workloads[] | .name as $workload
    | .linkers[] | "\($workload),\(.name),\(.peak_bytes),\(.code_bytes)"' bench.json)

  riscv64-linux-gnu-ld @workloads/hello/link.rsp -o by-hand
  [[ $(qemu-riscv64 by-hand) == "hello, world" ]]
  [[ $(riscv64-linux-gnu-size -A by-hand | awk '/^\.(text|i?plt)|_fn/ { sum += $2 } END { print sum }') == \
    "$(jq '.workloads[1].linkers[1].code_bytes' bench.json)" ]]
}

@test "linkers take turns after a warm-up, each writing a new file" {
  make_kit hash flat
  for name in hash flat; do
    spoil "bin/atpos-ld-$name" "printf ${name:0:1} >>'$PWD/order'; ln \"\$2\" '$PWD/kept-'\$\$"
  done
  atpos bench --workloads generated --linkers hash,flat --scale 0.01 --runs 3
  [[ $(<order) =~ ^hf(hf|fh){3}$ ]]
  [[ $(stat -c %i kept-* | sort -u | wc -l) == 8 ]]
}

@test "the sizes of a series take turns too" {
  make_kit flat
  spoil bin/atpos-ld-flat "echo \"\$*\" | grep -o 'scales-[0-9.]*' | uniq >>'$PWD/order'"
  atpos bench --workloads scales --linkers flat --scale 0.01 --runs 4
  diff order <(printf 'scales-%s\n' 0.01 0.03 0.1 {0.01,0.03,0.1}{,} {0.01,0.03,0.1}{,})
}

@test "a series gives each linker's exponent and its growth over a tenfold size" {
  atpos bench --workloads scales,calls --linkers flat --scale 0.01 --runs 1
  jq -e '[.sweeps[] | [.points[].size]] == [[0.01, 0.03, 0.1], [1000, 3000, 10000]]' \
    atpos-bench/bench.json
  jq -e '.sweeps[1] | all(.points[].linkers[]; .executed) and (.exponents.flat | numbers) and
    (.tenfold_growth.flat.memory / (.points[2].linkers[0].peak_bytes /
      .points[0].linkers[0].peak_bytes) - 1 | fabs) < 1e-6' atpos-bench/bench.json
}

@test "the chain runs in both directions, and flat is held to tree's time on it" {
  atpos bench --workloads chain,chain-backwards --linkers tree,flat --scale 0.01 --runs 1
  jq -e '[.sweeps[].points[].linkers[].executed] | length == 12 and all' atpos-bench/bench.json
  jq -e '[.sweeps[].points[2].linkers | .[1].seconds / .[0].seconds] as $ratios
    | [.goals[] | select(.what | test("over tree")).value]
    | length == 2 and (.[0] / $ratios[0] - 1 | fabs) < 1e-3' atpos-bench/bench.json
}

@test "at full size a series goes through the profiler's gate, and an alarm or a doubt misses a goal" {
  bench() { atpos bench --workloads chain-backwards --linkers flat --runs 1 --budget 0.1; }
  bench
  jq -e '.sweeps[0].gates.flat | (.verdict | strings) and (.finding | length > 0)' \
    atpos-bench/bench.json

  make_kit flat
  cat >kit/bin/atpos-prof <<'EOF'
#!/bin/sh
echo "{\"verdict\": \"$VERDICT\", \"finding\": \"Asked for $3.\"}"
exit 1
EOF
  chmod +x kit/bin/atpos-prof
  VERDICT=unclear run -0 bench
  grep -E '^flat: alarms .* not measured +at most 0 +MISSED' <<<"$output"
  VERDICT=over run -0 bench
  [[ $output == *"flat at --max-exponent 1.5: over. Asked for 1000,3000,10000,30000."* ]]
  grep -E '^flat: alarms .* 1 +at most 0 +MISSED' <<<"$output"
}

@test "tours of calls run, and any mold can be named" {
  printf '#!/bin/sh\necho ran >>"%s"; exec mold "$@"' "$PWD/log" >other-mold && chmod +x other-mold
  atpos bench --workloads next,back-sections,random --linkers flat,mold --mold ./other-mold --scale 0.01 --runs 1
  jq -e '[.workloads[].linkers[].executed] == [range(6) | true]' atpos-bench/bench.json
  grep ran log
  run -2 atpos bench --mold ./none
}

@test "a timeout is reported, larger sizes are not tried, and the goal counts as missed" {
  make_kit flat
  spoil bin/atpos-ld-flat 'exec sleep 600'
  run -0 atpos bench --workloads scales --linkers flat --scale 0.01 --timeout 0.1
  grep -E '^flat +timed out +not run +not run' <<<"$output"
  grep -E 'growth of time.*not measured.*MISSED' <<<"$output"
}

@test "a wrong program fails the run, but the other linkers are still measured" {
  make_kit hash flat
  spoil bin/atpos-ld-hash 'truncate -s 100 "$2"'
  run -1 atpos bench --workloads generated --linkers hash,flat --scale 0.01 --runs 1
  [[ $output == *"hash failed"*"does not run"* ]]
  jq -e '[.workloads[0].linkers[].status] == ["failed", "measured"]' atpos-bench/bench.json
}

@test "what is not installed is skipped by name" {
  make_kit flat
  PATH=$(path_without mold riscv64-linux-gnu-g++ qemu-m68k) run -0 \
    atpos bench --workloads generated,libstdc++ --linkers flat,mold --scale 0.01 --runs 1
  [[ $output == *"Skipped mold"* && $output == *"qemu-m68k is not installed"* ]]
  [[ $output == *"Skipped libstdc++: install g++-riscv64-linux-gnu"* ]]
}

@test "an object is compiled again only if it is missing or stale" {
  bench() { atpos bench --workloads hello --linkers flat --runs 1; }
  object=atpos-bench/workloads/hello/main.o
  bench
  touch -d 2001-01-01 "$object"
  bench
  [[ $(date -r "$object" +%Y) == 2001 ]]
  echo other >"$object.key"
  bench
  [[ $(date -r "$object" +%Y) != 2001 ]]
}

@test "a full standard output is an error" {
  run -1 bash -c 'atpos bench --workloads generated --linkers flat --scale 0.01 >/dev/full'
  [[ $output == *"standard output: No space left"* ]]
}

@test "a mistyped workload or linker gets the choices" {
  run -2 atpos bench --workloads helo
  [[ $output == *"hello, duktape"* ]]
  run -2 atpos bench --linkers lld
  [[ $output == *"gnu-ld, mold"* ]]
}

@test "the program of calls assembles as its header says, with CALLS alone" {
  riscv64-linux-gnu-as --defsym CALLS=3 -o calls.o "$ATPOS_SOURCE/benchmarks/linkers/programs/calls.s"
  atpos-ld -o calls calls.o
  [[ $(qemu-riscv64 calls) == ok ]]
}
