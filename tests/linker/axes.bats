#!/usr/bin/env bats
# Along every axis that an input can grow, flat's work grows no faster than n log n.

load linking

# instructions AXIS SIZE: how many the link executes. valgrind cannot run a sanitized linker, and
# the twin for sampling never is one.
instructions() {
  "$ATPOS_SOURCE/benchmarks/linkers/axes/make-input" "$1" "$2" "$1-$2" &&
    valgrind --log-file=log --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts \
      "$ATPOS_BUILD/libexec/atpos/sample/atpos-ld-flat" --threads=1 -o program "@$1-$2/link.rsp" &&
    sed -n 's/^summary: //p' counts
}

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  START=$(instructions labels 1)
  export START
}

# grows_slowly AXIS...: eight times the input takes less than ten times the work, apart from what
# the smallest link takes. A quadratic would take 64 times.
grows_slowly() {
  local axis small large
  for axis in "$@"; do
    small=$(instructions "$axis" 250)
    large=$(instructions "$axis" 2000)
    echo "$axis: from $((small - START)) to $((large - START)) instructions"
    ((small > START))
    ((large - START < 10 * (small - START)))
  done
}

@test "sections of every kind" {
  grows_slowly sections output-sections ordered-sections
}

@test "objects, archive members and passes over a group" {
  grows_slowly objects members group-passes commons
}

@test "names that collide or share a long prefix" {
  grows_slowly colliding-names long-names
}

@test "COMDAT copies and groups" {
  grows_slowly comdat-copies comdat-groups
}

@test "alignments, pairs, GOT slots, indirect functions and labels at one position" {
  grows_slowly alignments pcrel-pairs got-slots indirect-functions labels
}

@test "chains of references under --gc-sections" {
  grows_slowly gc-chain gc-bounds
}

@test "chains of cuts" {
  grows_slowly chain chain-backwards zigzag-chain
}
