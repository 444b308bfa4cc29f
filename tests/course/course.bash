# What the tests of the course share.

LABS=$ATPOS_SOURCE/docs/labs
export INDEX=$ATPOS_SOURCE/linker/index

# shows PATTERN: a line of the last run's output matches the extended regular expression.
shows() {
  # shellcheck disable=SC2154 # bats sets it
  grep -qE -- "$1" <<<"$output" || {
    echo "no line matches: $1"
    return 1
  }
}

# edited FILE OLD NEW: the file with one piece of text replaced, which has to be in it.
edited() {
  local text
  text=$(<"$1")
  [[ $text == *"$2"* ]] || {
    echo "$1 no longer has: $2" >&2
    return 1
  }
  printf '%s\n' "${text/"$2"/"$3"}"
}

# spoiled STATEMENT: the starter of the windows lab, with that statement at the start of every cut.
spoiled() {
  printf '#include <%s.h>\n' stdio stdlib string unistd
  edited "$LABS/windows/start.c" "  index->sections[section].size -= to - from;" \
    "$1; index->sections[section].size -= to - from;"
}

# as_student COMMAND...: with nothing from the test's environment, and not as root.
as_student() {
  local -a become=()
  ((EUID != 0)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  "${become[@]}" env -i PATH=/usr/bin:/bin LANG=C.UTF-8 "$@"
}

# unpack_handout [SETTING...]: makes the handout, and unpacks it as ./atpos-handout.
# shellcheck disable=SC2120
unpack_handout() {
  MAKEFLAGS='' make -s -C "$ATPOS_SOURCE" BUILD="$BATS_FILE_TMPDIR" handout "$@" || return
  tar -xf "$BATS_FILE_TMPDIR/atpos-handout.tar.gz"
}

# lend_objects: spares ./atpos-handout the compiling that this build has done.
lend_objects() {
  mkdir atpos-handout/build
  cp -a "$ATPOS_BUILD/obj" atpos-handout/build/
  find atpos-handout/build -name '*.d' -delete
  find atpos-handout/build -name '*.o' -exec touch {} +
  rm atpos-handout/build/obj/benchmarks/{main,course/mystery}.o
}

# build_handout [SETTING...]: both of those, and then the build.
build_handout() {
  unpack_handout "$@"
  lend_objects
  MAKEFLAGS='' make -s -C atpos-handout BUILD=build
}

# write_lab FOLDER: a small lab as an instructor would write it.
write_lab() {
  mkdir -p "$1/solution"
  # shellcheck disable=SC2016 # a fence of Markdown
  printf '# Sums\n\n## Hints\n\n```sh\n# ask\n```\n\nAsk Gauss.\n\n## Questions\n' >"$1/README.md"
  echo 'long Sum(long n) { return n * (n - 1) / 2; }' >"$1/solution/sum.c"
  cat >"$1/sum.c" <<'C'
long Sum(long n) {
  volatile long sum = 0;
  for (long i = 0; i < n; i++)
    for (long step = 0; step < i; step++)
      sum++;
  return sum;
}
C
  cat >"$1/main.c" <<'C'
#include <stdio.h>
#include <stdlib.h>
long Sum(long n);
int main(int count, char **words) { return count != 3 || printf("%s\n%ld\n", words[1], Sum(atol(words[2]))) < 0; }
C
  cat >"$1/lab.ini" <<'INI'
[lab]
file=sum.c
build=cc -O1 -o program main.c sum.c

[check output]
run=./program {seed} 100
points=20

[check cost]
run=./program {seed} 1000
measure=instructions
gain=5
points=50

[check growth]
run=./program {seed} {n}
measure=instructions
sizes=1000,4000
exponent=1.3
points=30
INI
}

# blocks KIND PAGE: what is in the page's fenced blocks of that kind.
blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/ { /^\`\`\`/!p }" "$2"
}

# commands PAGE: the page's commands, with any workload or series of runs made small. The
# page of windows keeps its own, since it must draw no warning of too few samples.
commands() {
  if [[ $1 == */windows/* ]]; then
    blocks sh "$1"
    return
  fi
  # shellcheck disable=SC2016 # the pages spell $SEED out
  blocks sh "$1" | sed -E '/--scale 0.25 mine/ ! s/^atpos gen --scale [0-9.]+/atpos gen --scale 0.02/; s/--scale 0.25 mine/--scale 0.1 mine/
    s/(\$SEED"?) 40000\b/\1 10000/g; s/"\$SEED" 400000 /"$SEED" 100000 /; s/"\$SEED" 4000 >/"$SEED" 2000 >/
    s/record --runs [0-9]+/record --runs 2/; /^atpos-prof growth/ s/--budget [0-9]+/--budget 0/
    /compare --method instructions/ ! s/^atpos-prof compare( --budget [0-9]+)?/atpos-prof compare --budget 5/'
}
