#!/usr/bin/env bats
# compare with more than two commands, by the manual's own recipes.

load reading

# Four revisions: Parse gets cheap, then nothing changes, then Emit gets cheap.
setup_file() {
  cd "$BATS_FILE_TMPDIR" && git init --quiet || return
  local revision parse emit
  while read -r revision parse emit; do
    cat >demo.c <<EOF
// $revision
#include <stdio.h>
static volatile long sink;
__attribute__((noipa)) void Parse(void) { for (long step = 0; step < $parse; step++) sink += step % 7; }
__attribute__((noipa)) void Emit(void) { for (long step = 0; step < $emit; step++) sink += step % 7; }
int main(int count, char **words) {
  Parse();
  Emit();
  return fputs(words[1], fopen(words[count - 1], "w")) < 0;
}
EOF
    git add demo.c && git -c user.name=test -c user.email=test@example.org commit --quiet -m "$revision" && git tag "$revision"
  done <<<$'v1 32000000 8000000\nv2 0 8000000\nv3 0 8000000\nv4 0 1000000'
}

setup() {
  cp -r "$BATS_FILE_TMPDIR"/{.git,demo.c} "$BATS_TEST_TMPDIR" && cd "$BATS_TEST_TMPDIR" || return
}

# recipe HEADING [OPTION...]
recipe() {
  local command
  command=$(sed -n "/^### $1\$/,/^\`\`\`\$/p" "$ATPOS_SOURCE/docs/compare.md" | sed '1,/^```sh/d; $d')
  bash -c "$command \"\$@\"" - "${@:2}"
}

@test "the recipe for revisions gives a page with a bar and a comparison for each step" {
  recipe 'Git revisions' --fail-over 1e9
  grep -F '<title>bin/{rev} input -o out: v1 → v2 → v3 → HEAD</title>' story.html
  same "$(grep -o '<summary>From [^<]*' story.html | cut -d' ' -f2,4 | xargs)" 'v1 v2 v2 v3 v3 HEAD'
  grep -q '<title>Parse: ' story.html
  grep -q 'All give the same result' story.html
}

# Counts are the same on any machine. Each step of a loop costs the same.
@test "steps have the gains that they were given, and name their functions" {
  sed -i 's/000000/0000/g' demo.c
  atpos-prof compare -L parse 320000,0 --method instructions --format json -o out.json \
    --setup 'sed "s/step < 0/step < {parse}/" demo.c | cc -O2 -xc -o demo{parse} -' \
    --setup 'sed "s/step < 0/step < {parse}/" demo.c | cc -O2 -xc -o demo{parse} -' \
    --same-file out './demo{parse} a out' './demo{parse} {parse} out'
  same "$(jq -c '[.same_output, (.steps[] | .difference_detected, .same_output)]' out.json)" '[false,false,false,true,false,false,false]'
  same "$(jq -c '.steps[1] | [.functions[0].name, .speed_up > 10, (.total_speed_up / .speed_up - 1 | fabs) < 0.01]' out.json)" '["Parse",true,true]'
}

@test "the recipe for compiler flags gives one table" {
  recipe 'Compiler flags' --fail-over 1e9 --budget 10 >out.txt
  same "$(sed -n '/^step /,/^$/s/^\([^ ]\+\) .*/\1/p' out.txt | xargs)" 'step O0 O1 O2'
}

@test "the recipe for a gate passes a gain, and fails its reverse" {
  recipe 'A gate for CI' >out.md
  grep -E '^\| HEAD \| [0-9.]+ m?s \| [0-9.]+× \([0-9.–]+\) \|.* Parse \|' out.md
  git checkout --quiet v1 && git tag --force v1 v4
  run -1 recipe 'A gate for CI'
  [[ $output == *'| slower: '*'over the limit of 5%'* ]]
}

# shellcheck disable=SC2016 # the backticks are text
@test "names and parameters stay text, and the table says where the result changed" {
  ladder() { atpos-prof compare --budget 8 --fail-over 1e9 --ignore-output -L word '<b>|*x*,[a](b),`c`' "$@" "echo '{word}'"; }
  ladder --format markdown >out.md
  grep -F '| &#60;b&#62;\|\*x\* |' out.md
  grep -F '| \[a\](b) ! |' out.md
  grep -F 'The result changed from \[a\](b) to \`c\`' out.md
  ladder --format html >out.html
  run -1 grep -F '<b>|' out.html
  grep -qF '&lt;b&gt;|*x*' out.html
}
