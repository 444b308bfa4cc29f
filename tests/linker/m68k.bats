#!/usr/bin/env bats
# Relaxing m68k code that GNU as assembled.

export TARGET=m68k
load linking

# size_of_site INSTRUCTION GAP [CODE]: with GAP bytes between the site and its target, which lies in
# front if GAP is negative. The program must get there, by CODE if the site alone does not jump.
size_of_site() {
  local site="site: $1; after: ${3:-}" target="target: moveq #7, %d1; exit"
  if (($2 >= 0)); then
    echo "cuttable; start; $site; .space $2 - (. - after); $target"
  else
    echo "cuttable; $target; .space $((-$2)) - 6; start; $site"
  fi | assemble edge && link_with_all edge.o && exits_with 7 program && distance site after
}

@test "a jump takes two bytes up to both edges of that form's reach" {
  for jump in 'jmp (target).l' 'jsr (target).l' 'word_branch 0x6000, target'; do
    equal "$(size_of_site "$jump" 126)" 2
    equal "$(size_of_site "$jump" 128)" 4
    equal "$(size_of_site "$jump" -126)" 2
    equal "$(size_of_site "$jump" -128)" 4
  done
}

@test "a jump takes four bytes up to both edges of that form's reach" {
  equal "$(size_of_site 'jmp (target).l' 32764)" 4
  equal "$(size_of_site 'jmp (target).l' 32766)" 6
  equal "$(size_of_site 'jmp (target).l' -32766)" 4
  equal "$(size_of_site 'jmp (target).l' -32768)" 6
}

@test "a jump to the next instruction never gets the displacement 0" {
  equal "$(size_of_site 'jmp (target).l' 0)" 4
  equal "$(size_of_site 'jmp (target).l' 2)" 2
  assemble first <<<'cuttable; start; jmp target; after:'
  assemble second <<<'cuttable; .globl target; target: moveq #7, %d1; exit'
  link_with_all first.o second.o
  equal "$(distance _start after)" 4
  exits_with 7 program
}

@test "lea and pea become PC-relative" {
  equal "$(size_of_site 'lea (target).l, %a3' 10 'jmp (%a3)')" 4
  equal "$(size_of_site 'pea (target).l' -10 rts)" 4
  equal "$(size_of_site 'pea (target).l' 32766 rts)" 6
}

@test "a load becomes PC-relative, and a store or a move between addresses does not" {
  assemble moves <<'END'
      cuttable; start
load: move.l (constant).l, %d1
copy: move.l (constant).l, (variable).l
store: add.l %d1, (variable).l
far:  move.l (variable).l, %d1
done: exit
constant: .long 21
      .data; variable: .long 0
END
  link_with_all moves.o
  equal "$(distance load copy) $(distance copy store) $(distance store far) $(distance far 'done')" \
    "4 10 6 6"
  exits_with 42 program
}

# A loop over cuts, through local labels, a table of addresses and byte branches.
write_loop() {
  assemble loop <<END
      $1; start
      moveq #0, %d1; moveq #2, %d3
.Lagain: jsr (.Ladd).l
      lea (.Ltable).l, %a0; move.l (%a0), %a0; jsr (%a0)
      subq.l #1, %d3
      byte_branch 0x6a, .Lagain
      byte_branch 0x60, .Ldone
      jsr (.Ladd).l
.Ldone: exit
.Ladd: addq.l #5, %d1; rts
.Lmore: addq.l #2, %d1; rts
      .data; .Ltable: .long .Lmore
END
}

@test "a cuttable program gives the same result by GNU ld, unrelaxed and by each back end" {
  write_loop cuttable
  cross ld -o gnu loop.o
  atpos-ld --no-relax -o unrelaxed loop.o
  link_with_all loop.o
  for program in gnu unrelaxed program; do
    exits_with 21 "$program"
  done
  equal $(($(code_size unrelaxed) - $(code_size program))) 8
}

@test "an object without __ld_all_relocs is never cut, even beside one that has it" {
  write_loop ''
  assemble marked <<<'cuttable; first: jmp (last).l; nop; last: rts'
  link_with_all -Map map marked.o loop.o
  exits_with 21 program
  equal "$(awk '/\(.text\)/ { print $3, $4 }' map | xargs)" "4 marked.o:(.text) 0 loop.o:(.text)"
}

@test "an instruction whose operand is addressed, or whose target is odd, keeps its form" {
  assemble pinned <<'END'
      cuttable; start
a:    lea (target).l, %a0
b:    lea (target + 1).l, %a1
c:    move.l (pointer).l, %a2; move.l (%a2), %a2; jmp (%a2)
target: moveq #7, %d1; exit
      .data; pointer: .long a + 2
END
  link_with_all pinned.o
  equal "$(distance a b) $(distance b c)" "6 6"
  exits_with 7 program
}

@test "a relocation out of range names the place, the symbol and the range" {
  assemble near <<<'start; bsr.w far; .space 40000'
  assemble far <<<'.globl far; far: rts'
  refused 1 "near.o:(.text+0x2)*R_68K_PC16*'far'*out of range*32767" near.o far.o
}

@test "slots that are reached by short offsets come first in a large GOT" {
  { echo 'start; lea (_GLOBAL_OFFSET_TABLE_).l, %a5; jmp (later).l'
    seq 9000 | sed 's/.*/.globl v&; v&: move.l (v&@GOT.l, %a5), %a0/'; } | assemble wide
  assemble short <<'END'
      .globl later; later: move.l (word@GOT.w, %a5), %a0; move.l (%a0), %d1; exit
      .data; .globl word; word: .long 42
END
  link_with_all wide.o short.o
  exits_with 42 program
}
