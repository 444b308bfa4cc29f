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
  [[ $(echo docs/labs/*/README.md | wc -w) == 10 && -f docs/labs/primer.md && -f README.md ]]
  [[ ! -e docs/labs/solutions && ! -e docs/teaching.md && ! -e .git ]]
  [[ $(ls profiles/recorded) == 2008.txt ]]
  run -1 grep -rE 'list->cursor|NewFenwick|CutTree|JoinRuns|PlaceInSlot|SumAllCuts|^guilty: ' .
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

# The two scripts need a system of their own. This runs the second, with this build as its grader.
@test "the Gradescope bundle grades the one file handed in, by the student's login" {
  mkdir -p build autograder/{results,submission/folder}
  ln -s "$ATPOS_BUILD/bin" build/
  MAKEFLAGS='' make -s -C "$ATPOS_SOURCE" -o all BUILD="$PWD/build" gradescope LAB=read
  cd autograder
  unzip -q ../build/gradescope-read.zip -d source
  [[ -x source/setup.sh && -s source/atpos-handout.tar.gz && -s source/mysteries/mystery.ini ]]
  mkdir source/atpos-handout
  ln -s "$ATPOS_BUILD" source/atpos-handout/build
  edited source/run_autograder "cd /autograder" "cd ." >run_autograder

  echo '{"users": [{"email": "demo@example.org"}]}' >submission_metadata.json
  bash run_autograder
  jq -e '.score == 0 and .output == "Hand in one .txt file, not 0."' results/results.json
  cp "$LABS/solutions/read.txt" "submission/folder/my answers.txt"
  bash run_autograder
  jq -e '.score == 100' results/results.json
  echo '{"users": [{"email": "ada@example.org"}]}' >submission_metadata.json
  bash run_autograder
  jq -e '.score == 0 and .tests[0].name == "seed"' results/results.json
}

# Gradescope's default image, Ubuntu 22.04, has this compiler, this <elf.h> and GLib 2.72.
@test "the handout builds with gcc 11 and an older <elf.h>, and grades" {
  [[ -z ${SANITIZERS:-} ]] || skip "it builds without sanitizers, as in make test-course"
  command -v gcc-11 || skip "this system has no gcc-11"
  unpack_handout
  mkdir older
  grep -vE 'define\s+(EF_RISCV_(RVE|TSO)|(SHT|PT)_RISCV_ATTRIBUTES)\s' /usr/include/elf.h >older/elf.h
  export CC=gcc-11 C_INCLUDE_PATH=$PWD/older
  MAKEFLAGS='' make -s -C atpos-handout BUILD=build CFLAGS='-O0 -Werror' PROFILE_MODES= \
    CPPFLAGS="$(echo -DGLIB_VERSION_{MIN_REQUIRED,MAX_ALLOWED}=GLIB_VERSION_2_72)"
  run -0 atpos-handout/build/bin/atpos grade lookups "$INDEX/cursor.c"
}

@test "the handout builds, studies and grades in an empty folder, for a user who is not root" {
  [[ -z ${SANITIZERS:-} ]] || skip "it builds without sanitizers, as in make test"
  # bats keeps its own folders closed to other users.
  home=$(mktemp -d /tmp/atpos-student-XXXXXX)
  cd "$home"
  unpack_handout
  lend_objects
  rm atpos-handout/build/obj/benchmarks/course/mystery.o
  ((EUID != 0)) || chown -R nobody .
  cd atpos-handout
  [[ $(as_student id -u) != 0 ]]
  as_student make -s CFLAGS=-O0

  run -0 as_student build/bin/atpos study --scale 0.02 --runs 1
  shows "^naive "
  cp "$LABS/solutions/read.txt" .
  run -0 as_student build/bin/atpos grade read read.txt
  edited docs/labs/windows/start.c "start < (*link)->start" "start <= (*link)->start" >tree.c
  run -1 as_student build/bin/atpos grade tree tree.c
  shows "^FAIL +contract +The back end gives a wrong answer"

  # A student cannot get by on including the solution.
  cp "$INDEX/tree.c" .
  run -1 as_student build/bin/atpos grade tree tree.c
  shows "interval_tree.h: No such file"
}
