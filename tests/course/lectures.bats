#!/usr/bin/env bats
# The lectures: their demos, and make slides.

load ../common
load course

LECTURES=$ATPOS_SOURCE/docs/lectures

# demonstrate NUMBER
demonstrate() {
  mkdir mine
  ln -s "$ATPOS_SOURCE"/{docs,include,benchmarks} .
  run -0 bash -e <(commands "$LECTURES/$1"-*.md)
}

@test "lecture 1 finds the linear stage on top, and predicts its gain" {
  demonstrate 1
  shows '^\* +Scramble'
  shows "Predicted gain"
}

@test "lecture 2 shows the kernel's time, and the quadratic stage" {
  demonstrate 2
  shows "pread"
  shows "CountRepeats"
}

@test "lecture 3 compares two linkers that write the same" {
  demonstrate 3
  shows "atpos-ld-cursor"
  [[ -s mine/work/lib.a && $output == *same* ]]
}

@test "lecture 4 compares two more" {
  demonstrate 4
  shows "atpos-ld-hash"
  [[ $output == *same* ]]
}

@test "no lecture names the idea of a lab that is still to come" {
  run -1 grep -iE 'FindRelocAtPos|kernel|system call|gprof|sign test' "$LECTURES"/1-*.md
  run -1 grep -iE 'cursor|spare;|linked list|arena|cJSON' "$LECTURES"/[12]-*.md
  run -1 grep -iE 'Fenwick|offset from|furthest|cache line|branch|never change' "$LECTURES"/[123]-*.md
  run -1 grep -iE '\bB\+?-? ?tree|pending' "$LECTURES"/*.md
}

@test "make slides gives each heading one slide with notes, and no line of code is too wide" {
  command -v pandoc || skip "make deps slides installs pandoc"
  MAKEFLAGS='' make -s -C "$ATPOS_SOURCE" BUILD="$PWD" slides
  for lecture in "$LECTURES"/*.md; do
    unzip -Z1 "slides/$(basename "$lecture" .md).pptx" >parts
    headings=$(grep -c '^## ' "$lecture")
    [[ $(grep -c '^ppt/slides/slide' parts) == $((headings + 1)) ]]
    [[ $(grep -c '^ppt/notesSlides/notes' parts) == "$headings" ]]
    grep '^## Guess' "$lecture"
    prints_nothing awk 'length > 54' <(blocks '[a-z]\+' "$lecture")
  done
  grep '^ppt/media/.*png' parts
}
