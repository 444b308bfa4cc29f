#!/usr/bin/env bats
# The checks that other tests and `make lint` rely on can fail.

load ../common

@test "jq -e fails on empty input, on no answer and on false" {
  run ! jq -e '.calls == 3' </dev/null
  run ! jq -e '.[] | select(. == 2)' <<<'[1]'
  run ! jq -e '.calls == 3' <<<'{"calls": 4}'
  run -0 jq -e '.calls == 3' <<<'{"calls": 3}'
  run -0 jq '.[]' <<<'[]'
}

@test "prints_nothing fails on output, and on a silent failure" {
  run ! prints_nothing echo word
  run ! prints_nothing false
  run -0 prints_nothing true
}

# includes FILE HEADER: checks a tree that has nothing but that line.
includes() {
  rm -rf linker profiles
  mkdir -p "${1%/*}"
  echo "#include \"$2\"" >"$1"
  "$ATPOS_SOURCE/tests/tools/check-includes" "${1%%/*}"
}

@test "an include may only point to an earlier layer of the same program" {
  run -0 includes linker/output/write.c linker/relax/cuts.h
  run -1 includes linker/relax/cuts.c linker/output/write.h
  [ "$output" = "linker/relax/cuts.c:1: includes linker/output/write.h, which is in a later layer" ]
  run -1 includes linker/link.h linker/arrange/got.h
  run -1 includes linker/output/write.c linker/passes.h
  run -1 includes linker/relax/sweep.c linker/target/m68k.h
  run -1 includes linker/input/load.c profiles/support/files.h
  run -1 includes profiles/analysis/diff.c profiles/import/gcov.h
  run -1 includes profiles/report/text.c profiles/record/record.h
}
