#!/usr/bin/env bats
# make handout, and make gradescope

load ../common
load course

teardown() {
  [[ -z ${home:-} ]] || rm -rf "$home"
}

@test "the handout has the labs and no solution" {
  unpack_handout
  cd atpos-handout
  [[ $(echo linker/index/*.c) == linker/index/naive.c ]]
  [[ $(basename -a docs/labs/*/) == "$(basename -a "$LABS"/*/ | grep -vx solutions)" && -f docs/labs/primer.md && -f README.md ]]
  [[ ! -e docs/labs/solutions && ! -e docs/teaching.md && ! -e .git ]]
  prints_nothing find . -name solution -o -name study -o -type l
  [[ $(ls profiles/recorded) == 2008.txt ]]
  run -1 grep -rE 'list->spare|NewFenwick|CutTree|JoinRuns|PlaceInSlot|SumAllCuts|^guilty: ' .
  run -1 grep -iw cursor linker/index/parts/lists.h <(atpos grade --help) docs/labs/*.md docs/labs/*/*
  run -1 grep -rE 'Fenwick|lazy shift|B\+ tree' --exclude=README.md .
  cmp benchmarks/course/mystery.c "$ATPOS_SOURCE/benchmarks/course/handout/mystery.c"
  run -1 grep -rwf <(sed -n 's/^\[\(.*\)\]$/\1/p' "$ATPOS_SOURCE/benchmarks/course/mysteries/mystery.ini") .
}

@test "every link on the labs' pages leads to a page of the handout" {
  unpack_handout
  local page link
  grep -roP --include='*.md' '\]\(\K(?!https?:)[^)#]+' atpos-handout/docs/labs >links
  while IFS=: read -r page link; do
    echo "$page: $link"
    [[ -e ${page%/*}/$link ]]
  done <links
}

@test "LABS and HINTS keep later labs, their code and all hints back, and take a lab of one's own" {
  write_lab sums
  echo 'hint=Ask Gauss.' >>sums/lab.ini
  cc -o sums/program sums/main.c sums/solution/sum.c
  build_handout LABS="read $PWD/sums" HINTS=no
  cd atpos-handout
  [[ $(echo docs/labs/*/) == "docs/labs/read/ docs/labs/sums/" && ! -e linker && ! -e docs/labs/sums/solution ]]
  [[ $(grep -o '^| \[.*md)' docs/labs/README.md) == "| [1. read](read/README.md)"$'\n'"| [sums](sums/README.md)" ]]
  [[ $(<docs/labs/sums/README.md) == $'# Sums\n\n## Questions' ]]
  run -1 grep -rE '<details>|Gauss' docs/labs
  [[ ! -e docs/labs/sums/program ]]
  run -0 build/bin/atpos grade sums ../sums/solution/sum.c
  run -0 build/bin/atpos grade read "$LABS/solutions/read.txt"
  run -2 build/bin/atpos grade lookups --start my.c
  shows "choose from: read, sums"
  run -2 unpack_handout LABS=solutions
  shows "no such lab"
  cp ../sums/solution/sum.c ../sums/best.c
  run -2 unpack_handout LABS="$PWD/../sums"
  shows "best.c is a copy of the solution"
}

# bundle SETTING...: unpacks Gradescope's bundle as ./source, and builds it as setup.sh does.
bundle() {
  mkdir -p build submission/folder
  ln -s "$ATPOS_BUILD/bin" build/
  MAKEFLAGS='' make -s -C "$ATPOS_SOURCE" -o all BUILD="$PWD/build" gradescope "$@"
  unzip -q build/gradescope-*.zip -d source
  (cd source && tar -xf atpos-handout.tar.gz && lend_objects)
  MAKEFLAGS='' make -s -C source/atpos-handout BUILD=build
}

# autograde USERS TEST: the results for those users pass that test of jq's.
autograde() {
  echo "{\"users\": $1}" >submission_metadata.json
  source/run_autograder
  jq -e "$2" results/results.json
}

@test "the Gradescope bundle grades the one file handed in, by the student's login, and always answers" {
  bundle LAB=read
  autograde '[{"email": "demo@example.org"}]' '.score == 0 and .tests[0].output == "No .txt file was handed in."'
  cp "$LABS/solutions/read.txt" "submission/folder/my answers.txt"
  autograde '[{"email": "demo@example.org"}]' '.score == 100'
  autograde '[]' '.score == 100'
  autograde '[{"email": "de.mo@example.org"}]' 'has("score") == false and .tests[0].name == "seed"'
  rm source/atpos-handout/build/bin/atpos
  autograde '[]' 'has("score") == false and (.output | contains("could not work"))'
}

@test "the Gradescope bundle of the mystery marks its diagnosis" {
  bundle LAB=mystery
  atpos grade mystery --seed ada --start submission/ada.c
  atpos grade mystery --seed ada --key | patch --silent submission/ada.c
  autograde '[{"email": "Ada@example.org"}]' '.score == 100'
}

# Gradescope's default image, Ubuntu 22.04, has this compiler, this <elf.h> and GLib 2.72.
@test "the handout builds with gcc 11 and an older <elf.h>, and grades" {
  [[ -z ${SANITIZERS:-} ]] || skip "it builds without sanitizers, as in make test-course"
  command -v gcc-11 || skip "this system has no gcc-11"
  unpack_handout LABS=lookups
  mkdir older
  grep -vE 'define\s+(EF_RISCV_(RVE|TSO)|(SHT|PT)_RISCV_ATTRIBUTES)\s' /usr/include/elf.h >older/elf.h
  export CC=gcc-11 C_INCLUDE_PATH=$PWD/older
  MAKEFLAGS='' make -s -C atpos-handout BUILD=build CFLAGS='-O0 -Werror' PROFILE_MODES= \
    CPPFLAGS="$(echo -DGLIB_VERSION_{MIN_REQUIRED,MAX_ALLOWED}=GLIB_VERSION_2_72)"
  run -0 atpos-handout/build/bin/atpos grade lookups "$INDEX/cursor.c"
}

@test "the handout builds and grades in an empty folder, for a user who is not root" {
  [[ -z ${SANITIZERS:-} ]] || skip "it builds without sanitizers, as in make test"
  # bats keeps its own folders closed to other users.
  home=$(mktemp -d /tmp/atpos-student-XXXXXX)
  cd "$home"
  unpack_handout
  lend_objects
  ((EUID != 0)) || chown -R nobody .
  cd atpos-handout
  [[ $(as_student id -u) != 0 ]]
  as_student make -s CFLAGS=-O0

  cp "$LABS/solutions/read.txt" .
  run -0 as_student build/bin/atpos grade read read.txt
  edited docs/labs/windows/start.c "start < (*link)->start" "start <= (*link)->start" >tree.c
  run -1 as_student build/bin/atpos grade windows tree.c
  shows "^ +The back end gives a wrong answer"

  # A student cannot get by on including the solution.
  cp "$INDEX/tree.c" .
  run -1 as_student build/bin/atpos grade windows tree.c
  shows "interval_tree.h: No such file"
}
