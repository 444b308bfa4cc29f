#!/usr/bin/env bats
# A lab of an instructor's own: lab.ini, the five measures, and --verify.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load course

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write_lab "my lab"
  LAB="./my lab"
}

# measured MEASURE BAR: the lab has one check, with that measure and bar.
measured() {
  sed -i '/^\[check/,$d' "$LAB/lab.ini"
  printf '%s\n' '[check it]' 'run=./program {seed} 3000' "measure=$1" "$2" points=100 >>"$LAB/lab.ini"
}

# doing STATEMENT: a solution that first does this n times.
doing() {
  printf '#include <%s.h>\n' stdio stdlib unistd
  echo "long Sum(long n) { for (long i = 0; i < n; i++) { $1; } return n * (n - 1) / 2; }"
}

@test "--verify shows the margins, and the starter is the folder's own copy" {
  run -0 atpos grade "$LAB" --verify
  shows "^ok +cost .* a gain of [0-9.]+, and the bar is 5\. The margin is [0-9.]+ times"
  shows "The lab is sound: the starter scores 20, and the solution 100"
  atpos grade "$LAB" --start mine.c
  cmp mine.c "$LAB/sum.c"
}

@test "--verify refuses a starter that passes, and a solution that fails" {
  measured instructions gain=0.5
  run -1 atpos grade "$LAB" --verify
  shows "the starter must be right, then miss a bar"
  measured instructions gain=100000
  run -1 atpos grade "$LAB" --verify
  shows "the solution fails the check 'it'"
}

@test "part of the way earns part of the points, and a fast wrong answer none" {
  edited "$LAB/sum.c" "step < i" "step < i / 2" | sed 's/sum++;/sum += 2;/; s/return sum/return sum + n \/ 2/' >half.c
  run -1 atpos grade "$LAB" half.c --json
  jq -e '.score > 30 and .score < 50 and ([.tests[].score] | add) == .score' <<<"$output"
  echo 'long Sum(long n) { return n; }' >wrong.c
  run -1 atpos grade "$LAB" wrong.c --seed 'ada b'
  shows "differs from the starter's in line 2"
  shows "The command was: ./program 'ada b' 100"
  shows "scores 0 of 100"
}

@test "allocations and system calls are counted one by one" {
  doing 'void *volatile none = NULL; free(realloc(none, 8)); void *volatile some = calloc(1, 8); free(some)' >allocates.c
  measured allocations most=10
  run -1 atpos grade "$LAB" allocates.c
  shows "^FAIL +it +600[0-9] allocations, and the bar is 10\."
  doing 'getppid()' >calls.c
  measured system_calls most=100
  run -1 atpos grade "$LAB" calls.c
  shows "^FAIL +it +30[0-9][0-9] system calls"
}

@test "misses and wrong branches follow the code that causes them" {
  doing 'static volatile char big[1 << 26]; for (int k = 0; k < 10; k++) big[(i * 10 + k) * 64]++' >misses.c
  measured misses most=20000
  run -1 atpos grade "$LAB" misses.c
  shows "^FAIL +it +3[0-9]{4} misses"
  doing 'for (int k = 0; k < 20; k++) if (rand() & 64) __asm__ volatile("")' >branches.c
  measured wrong_branches most=20000
  run -1 atpos grade "$LAB" branches.c
  shows "^FAIL +it +[34][0-9]{4} wrong branches"
  run -0 atpos grade "$LAB" "$LAB/solution/sum.c"
}

@test "a forgotten printf is named, on either stream" {
  doing 'printf("at %ld\n", i)' >out.c
  run -1 atpos grade "$LAB" out.c
  shows "It prints [0-9]+ bytes more than the starter"
  doing 'fprintf(stderr, "at %ld\n", i)' >err.c
  run -1 atpos grade "$LAB" err.c
  shows "^FAIL +cost"
  shows "It prints [0-9]+ bytes more than the starter"
}

@test "a submission cannot include the solution" {
  echo '#include "solution/sum.c"' >cheat.c
  run -1 atpos grade "$LAB" cheat.c
  shows "solution/sum.c: No such file"
}

@test "a lab whose own output varies gives no grade" {
  sed -i 's|^run=./program {seed} 100|run=date +%N|' "$LAB/lab.ini"
  run -1 --separate-stderr atpos grade "$LAB" "$LAB/sum.c"
  [[ -z $output && $stderr == *"lab.ini:5: the starter's own output differs from run to run"* ]]
}

@test "a compiler that breaks after the starter was built stops the grader" {
  sed -i "s|^build=|build=mkdir '$PWD/once' \&\& |" "$LAB/lab.ini"
  run -1 --separate-stderr atpos grade "$LAB" "$LAB/solution/sum.c" --json
  [[ -z $output && $stderr == *"cannot grade here"* ]]
}

@test "a full disk stops the grader" {
  unshare -rm true || skip "this system has no user namespaces"
  mkdir small class
  { cat "$LAB/solution/sum.c" && echo 'char big[3 << 20] = {1};'; } >class/ada.c
  # shellcheck disable=SC2016 # for the inner shell
  run -1 --separate-stderr unshare -rm sh -c \
    'mount -t tmpfs -o size=2m none small && TMPDIR=$PWD/small atpos grade "$1" class' - "$LAB"
  [[ -z $output && $stderr == *"No space left on device"* ]]
}

@test "each mistake in a lab.ini names its line" {
  cp "$LAB/lab.ini" right
  while IFS='|' read -r edit message; do
    sed "$edit" right >"$LAB/lab.ini"
    run -1 atpos grade "$LAB" --start /dev/null
    shows "lab.ini:$message"
  done <<'CASES'
s/gain=5/gian=5/|12: unknown key 'gian'
s/gain=5/gain=2,5/|12: 'gain' takes a number above 0
s/gain=5/gain=0/|12: 'gain' takes a number above 0
s/gain=5/points=5/|13: this section has 'points' already
/gain=5/d|9: the check 'cost' has 'measure', so it needs one of
11d|9: the check 'cost' has a bar, so it needs 'measure'
11s/=.*/=time/|11: 'measure' takes instructions,
s/{seed} 100/{sed} 100/|6: 'run' takes a command
s/{n}/9/|15: the check 'growth' needs both 'sizes' and an \{n\}
s/=1000,4000/=1,000,4,000/|18: 'sizes' takes numbers
s/=1000,4000/=4000,1000/|15: the check 'growth' needs two 'sizes'
s/check growth/check cost/|15: there is a check 'cost' already
s/check growth/chek growth/|15: expected \[lab\]
s/points=30/points=20/|15: the checks' points add up to 90
s/file=sum.c/file=other.c/|1: the folder has no other.c
s/file=sum.c/file=..\/sum.c/|2: 'file' takes a file in the lab's folder
CASES
}

@test "a lab.ini may be saved and spaced as people do" {
  { printf '\xef\xbb\xbf# Zo\xeb\r\n' && sed 's/=/ = /; s/^points/\tPoints/; s/$/ \r/' "$LAB/lab.ini"; } >saved
  mv saved "$LAB/lab.ini"
  run -0 atpos grade "$LAB/" "$LAB/solution/sum.c"
}
