#!/usr/bin/env bats
# The study's page and picture, from the made-up measurements of made_up_study.c.

load ../common
load ../kit

# page BACK_ENDS [FAULT]: writes report.html and study.svg, and the page's words to `words`.
page() {
  [[ -d kit ]] || make_kit naive cursor hash tree btree flat
  cp "$ATPOS_BUILD/tests/study/made_up_study" kit/bin/
  made_up_study "$ATPOS_SOURCE/profiles/recorded" "$@"
  sed '/^<script/,/<\/script>/d; /^<style>/,/^<\/style>/d; /<[a-z]* [^>]*hidden/d; s/<[^>]*>//g' report.html |
    sed $'s/\xc2\xa0/ /g' >words
  run -1 grep -E '\{\{\w+\}\}|[ >"-](nan|inf)\b|\(null\)' words study.svg
}

browse() {
  page naive,cursor,hash,tree,btree,flat
  node "$BATS_TEST_DIRNAME/study_page.js" "$1"
}

@test "the script's models give the C back ends' answers, and touch the same memory" {
  for pair in naive:ListIndex hash:HashIndex tree:TreeIndex; do
    # gcc does not report a struct that is read as an argument.
    clang -I"$ATPOS_SOURCE" -I"$ATPOS_SOURCE/include" -DBACK_END="\"linker/index/${pair%:*}.c\"" \
      -fsanitize=thread -c "$BATS_TEST_DIRNAME/index_calls.c"
    cc -o calls index_calls.o -lxxhash
    node "$BATS_TEST_DIRNAME/study_models.js" "${pair#*:}" ./calls
  done
}

@test "the first screen shows the cost vanish and replays it, and a step takes a guess" {
  browse story
}

@test "each experiment shows what it says, and the keyboard steps, cuts and looks up" {
  browse playground
}

@test "the page is under 2 MB, and fits a laptop and a phone" {
  browse fit
  (($(stat -c %s report.html) < 2000000))
}

@test "the page prints on 16 sheets with every result, with scripts and without" {
  browse print
}

@test "the page and the picture give the lookups' seconds, the rivals' gain and gprof's calls" {
  page naive,hash,tree
  for file in report.html study.svg; do
    grep -F 'How two lookups went from 3.60 s to 10.0 ms' "$file"
    grep -F 'take 3.60 s with a list, 10.0 ms with a hash table and 20.0 ms with an interval tree.' "$file"
    grep -F 'magnified 50 times' "$file"
  done
  grep -F 'the hash table is 2.00× as fast as the interval tree' words
  grep -E 'FixCodePreMerge.*MergeSections calls it [0-9]{3} times.*FixCode calls it [0-9]{1,2} times' words
}

@test "the page sets cursor's lookups against hash's, and has both rivals' times for every call" {
  page naive,cursor,hash,tree
  grep -E "cursor's lookups are about 2.5 times as fast.* 4.00 ms, against 10.0 ms" words
  grep -F 'the hash table is 20.0× as fast as cursor' words
  (($(grep -cE '^(lookup|position|cut|insertion|join|segment search|name)[0-9,]+((under )?[0-9.]+ .?s){2}' words) == 7))
}

@test "a busy machine is named on the first screen, and in the picture" {
  page naive,hash busy
  sed '/<\/header>/q' report.html | grep 'class="warning">The machine was busy'
  grep 'on a busy machine' study.svg
}

@test "a version that timed out has no bar, no gain and no rival" {
  page naive,hash,tree naive
  grep -F 'two lookups cost<' study.svg
  grep -E 'List: +timed out at 30 s' words
  grep -F 'The two lookups take 10.0 ms with a hash table and 20.0 ms with an interval tree.' words
  run -1 grep -E 'magnified|class="(measured|ceiling)"|id="(callers|original)"' report.html

  page naive,hash,tree tree
  grep -E 'Interval tree: +timed out at 30 s' words
  run -1 grep -i 'against interval tree' words
}

@test "without hash and tree, the picture shows a user's own back end, whose name stays text" {
  make_kit naive cursor
  add_back_end 'a<i>' hash
  page 'naive,cursor,a<i>'
  grep -F 'take 3.60 s with a list, 4.00 ms with cursor and 3.00 ms with a&lt;i&gt;.' study.svg
  grep -F "$(atpos-ld-hash --describe)" words
  run -1 grep -F -e 'a<i>' -e 'id="rivals"' <(grep -v '^<script type="application/json">' report.html) study.svg
}

@test "with only the handout's idea, the page has no model and tells no solution" {
  make_kit naive
  rm kit/share
  install -D -t kit/share/atpos/ideas "$ATPOS_BUILD/share/atpos/ideas/naive.html"
  page naive
  grep -F 'The two lookups take 3.60 s with a list.' words
  grep -F 'walks from the nearer end' words
  run -1 grep -E 'Fenwick|subtree|HashIndex|last search' report.html
  run -1 grep -E 'Try them|interval tree' words
}
