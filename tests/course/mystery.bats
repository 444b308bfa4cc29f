#!/usr/bin/env bats
# The mystery lab. `make check-mysteries` tries many more seeds.

load ../common
load course

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  "$ATPOS_SOURCE/tests/course/check-mysteries" . ada
  atpos grade mystery --seed bob --start bob.c
  atpos grade mystery --seed bob --key >bob.key
  patch --silent --output bob-repaired.c bob.c bob.key
  build_handout LABS=mystery
}

setup() {
  cd "$BATS_FILE_TMPDIR" || return
  STUDENTS=atpos-handout/build/bin/atpos
}

# diagnosed COMMENT: the points that this earns in ada's mystery, by a lab that checks nothing else.
diagnosed() {
  mkdir -p quick
  printf '%s\n' '[lab]' file=a.c build=true '[check diagnosis]' mystery=diagnosis points=100 >quick/lab.ini
  printf "// The mystery of 'ada'.\n\n%b\nvoid Other(void) { Plant(); }\n" "$1" >quick/a.c
  atpos grade ./quick --seed ada quick/a.c --json | jq .score
}

@test "a seed's mystery is the one that the first release handed out, and only its numbers differ from another's" {
  [[ $(head -n 650 unedited/ada.c | sha256sum) == 2b19a8816c5cf5eb* ]]
  run -1 cmp ada.key bob.key
  diff <(grep -v '^//' unedited/ada.c | tr -d 0-9) <(grep -v '^//' bob.c | tr -d 0-9)
}

@test "one repair earns points, however the file is saved, and the grader names no function" {
  head -n 5 ada.key | patch --silent --output one.c unedited/ada.c
  { printf '\xef\xbb\xbf' && sed 's/^  /\t/; s/$/\r/' one.c; } >saved.c
  run -1 "$STUDENTS" grade mystery --seed Ada saved.c
  shows "scores (2[1-9]|[3-5][0-9]) of 60"
  run -1 grep -wf <(sed -n 's/^ATPOS_[A-Z]* [^(]*[ *]\(\w*\)(.*/\1/p' one.c) <<<"$output"
}

@test "switching every slow way off scores 60, and naming every function adds nothing" {
  sed -E 's/^(enum \{ [A-Z_]+ = )[0-9]+( \};)/\11000000000\2/; /(SORTED_DESCENTS|TIGHT_LOCAL_RELOCS) =/ s/[0-9]+/0/
    /(YOUNG|LARGE)_TABLE_NAMES =/ s/[0-9]+/512/' unedited/ada.c >off.c
  echo "// Diagnosis: $(sed -n 's/^functions=\(\w*\).*/\1,/p' "$ATPOS_SOURCE/benchmarks/course/mysteries/mystery.ini" | xargs)" >>off.c
  run -1 atpos grade mystery --seed ada off.c
  shows "^ok +cost"
  shows "scores 60 of 100"
}

@test "a diagnosis may name where the time shows or where the repair goes, and wrong names cost" {
  [[ $(diagnosed '// Diagnosis: Rechain, DefineName, GrowSymbols, FindRelocAtPos, GetRelocPosition') == 100 ]]
  [[ $(diagnosed '// diagnosis: __memcmp_avx2_movbe ChainOf() growsymbols; Visit and snprintf.\r') == 100 ]]
  [[ $(diagnosed '/* Diagnosis\n * 1. ResolveLocation (not LayOut)\n * 2. Visit - called by Plant\n */') == 40 ]]
  [[ $(diagnosed '// Diagnosis:\n//   Visit\n//   FindRelocAtPos\n//   GrowSymbols\n\n// Plant') == 40 ]]
  [[ $(diagnosed '// Diagnosis: Visit, GrowSymbols, GetRelocPosition, LayOut') == 40 ]]
  [[ $(diagnosed '// Diagnosis: Visit, LayOut, NewIndex') == 0 ]]
}

@test "neither the students' grader nor Gradescope's page tells a right diagnosis from a wrong one" {
  sed 's/^\(.. Diagnosis:\) .*/\1 LayOut/' repaired/ada.c >wrong.c
  run -0 "$STUDENTS" grade mystery --seed ada wrong.c
  shows "^\? +diagnosis +Your instructor will mark"
  shows "scores 60 of 60"
  run -1 atpos grade mystery --seed ada wrong.c --json
  jq -e '.score == 60 and (.output | startswith("PASS") and contains("60 of 60"))
    and [.tests[] | select(.visibility == "after_published") | .name] == ["diagnosis"]' <<<"$output"
}

@test "another seed's answer gets no score, and little if its seed is changed" {
  run -1 "$STUDENTS" grade mystery --seed ada bob-repaired.c --json
  jq -e 'has("score") == false and (.tests[0].output | test("bob.*ada"))' <<<"$output"
  sed "s/'bob'/'ada'/" bob-repaired.c >renamed.c
  run -1 atpos grade mystery --seed ada renamed.c --json
  jq -e '.score < 60' <<<"$output"
}

@test "the instructor's grader needs no comment but the diagnosis, and takes no starter for a mystery" {
  mkdir -p class/{ada,bob}
  sed '/Diagnosis/! s|//.*||' repaired/ada.c >class/ada/tidy.c
  cp "$LABS/windows/start.c" class/bob/
  run -1 --separate-stderr atpos grade mystery class --own-seeds
  [[ ${lines[1]} == ada,class/ada/tidy.c,mystery,ada,100,pass,* ]]
  [[ ${lines[2]} == bob,class/bob/start.c,mystery,bob,,,,seed,* ]]
  run -1 "$STUDENTS" grade mystery --seed ada class/ada/tidy.c
  shows "^FAIL +seal +The seal, .* is missing or damaged"
}

@test "the students' grader writes neither a mystery nor a key" {
  run -1 "$STUDENTS" grade mystery --seed ada --key
  shows "your instructor gives you your mystery"
  run -1 "$STUDENTS" grade mystery --seed ada --start new.c
  [[ ! -e new.c ]]
}
