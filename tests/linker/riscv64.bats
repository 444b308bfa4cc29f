#!/usr/bin/env bats
# Relaxing riscv64 code, and what must stay right across the cuts.

load linking

# size_of_site INSTRUCTION GAP: with GAP bytes of other things between the site and its target, which
# lies in front if GAP is negative. The program must get there.
size_of_site() {
  if (($2 >= 0)); then
    echo "start; site: $1 target; after: .space $2; target: li a0, 7; exit"
  else
    echo "target: li a0, 7; exit; .space $((-$2)) - 10; start; site: $1 target; after:"
  fi | assemble edge -march=rv64gc &&
    link_with_all edge.o && exits_with 7 program && distance site after
}

@test "a jump takes two bytes up to both edges of that form's reach" {
  equal "$(size_of_site tail 2044)" 2
  equal "$(size_of_site tail 2046)" 4
  equal "$(size_of_site tail -2048)" 2
  equal "$(size_of_site tail -2050)" 4
  equal "$(size_of_site tail 0)" 2
}

@test "a call takes four bytes up to both edges of that form's reach" {
  equal "$(size_of_site call 0)" 4
  equal "$(size_of_site call $((2 ** 20 - 6)))" 4
  equal "$(size_of_site call $((2 ** 20 - 4)))" 8
  equal "$(size_of_site call $((-(2 ** 20))))" 4
  equal "$(size_of_site call $((-(2 ** 20) - 2)))" 8
}

@test "a shortened jump stays in range when cuts in front of it widen the padding behind it" {
  for gap in $(seq 1976 8 2048); do
    assemble padded -march=rv64gc <<END
      start; call nothing; tail target
nothing: ret; .space $gap
      .balign 64
target: li a0, 7; exit
END
    link_with_all padded.o
    exits_with 7 program
    equal $(($(address_of target) % 64)) 0
  done
}

@test "padding is trimmed and runs as nops, also with --no-relax" {
  assemble aligned -march=rv64gc <<<'start; call five; .balign 32; here: exit; function five, 5'
  for flag in --relax --no-relax; do
    link_with_all "$flag" aligned.o
    equal "$(distance _start here)" 32
    exits_with 5 program
  done
}

@test "an object without compressed instructions gets no two-byte jump" {
  assemble wide -march=rv64g <<<'start; tail on; on: .balign 16; here: call five; exit'
  assemble narrow -march=rv64gc <<<'function five, 5'
  link_with_all narrow.o wide.o
  equal "$(distance _start on)" 4
  equal $(($(address_of here) % 16)) 0
  exits_with 5 program
}

@test "a call is left alone under norelax, across output sections, and with a label inside it" {
  assemble kept -march=rv64gc <<'END'
      start
      .option push; .option norelax
a:    call five
      .option pop
b:    call elsewhere
c:    .reloc ., R_RISCV_CALL, five; .reloc ., R_RISCV_RELAX
      .4byte 0x00000097
inside: .4byte 0x000080e7
d:    exit
      function five, 5
      .section other, "ax"; function elsewhere, 6
END
  link_with_all kept.o
  equal "$(distance a b) $(distance b c) $(distance c d)" "8 8 8"
  exits_with 5 program
}

@test "label differences of every width follow the cuts" {
  assemble difference -march=rv64gc <<'END'
      start
from: call five; call five; call five
to:   lla t0, table
      ld a0, 0(t0); lw t1, 8(t0); add a0, a0, t1
      lh t1, 12(t0); add a0, a0, t1; lb t1, 14(t0); add a0, a0, t1
      exit
      function five, 5
      .data; .balign 8
table: .8byte to - from; .4byte to - from; .2byte to - from; .byte to - from
END
  link_with_all difference.o
  exits_with $((4 * 12)) program
}

@test "symbol sizes shrink with the cuts, for an alias and an enclosing symbol too" {
  assemble sizes -march=rv64gc <<'END'
      start
inner: call five; call five
      .size inner, . - inner
      .globl alias; .set alias, inner; .size alias, . - inner
      tail five
      .size _start, . - _start
      function five, 5
END
  link_with_all sizes.o
  equal "$(cross nm -S -t d program | awk 'NF == 4 { printf "%s=%d ", $4, $2 }' | tr ' ' '\n' |
    LC_ALL=C sort | xargs)" "_start=10 alias=8 inner=8"
}

@test "a low half finds its high half, in front of it or behind it, across cuts" {
  assemble halves -march=rv64gc <<'END'
      start; j high
low:  lw a0, %pcrel_lo(high)(s0); exit
high: auipc s0, %pcrel_hi(value)
      call five; j low
      function five, 5
      .data; value: .4byte 77
END
  link_with_all halves.o
  exits_with 77 program
}

@test "an undefined weak symbol is 0 by every route, also far from address 0" {
  assemble weak -march=rv64gc <<'END'
      .weak missing
      start
      lla a0, missing
      .option pic; la t0, missing; or a0, a0, t0
      ld t0, word; or a0, a0, t0
      beqz a0, fine
      call missing
fine: snez a0, a0; addi a0, a0, 3; exit
      .data; word: .8byte missing
END
  for base in 10000 80000000 200000000; do
    link_with_all "-Ttext-segment=$base" weak.o
    exits_with 3 program
  done
}

@test "thousands of cuts in one section all land" {
  {
    echo "start; li a0, 0"
    seq -f 'label%g: call count' 3000
    echo "end: exit; count: addi a0, a0, 1; ret"
  } | assemble many -march=rv64gc
  link_with_all many.o
  equal "$(distance label1 end)" 12000
  exits_with $((3000 % 256)) program
}

@test "a relocation out of range names the place, the symbol and the range" {
  assemble near <<<'start; jal far; .space 0x100000'
  assemble far <<<'function far, 1'
  refused 1 "near.o:(.text+0x0)*R_RISCV_JAL*'far'*out of range*1048574" near.o far.o
}

# retype OBJECT SECTION TYPE...: gives the section's first relocations types that the assembler of
# Debian 12 does not know.
retype() {
  local entry type
  entry=$(contents "$1" ".rela$2")
  for type in "${@:3}"; do
    poke "$1" $((entry + 8)) "$type"
    entry=$((entry + 24))
  done
}

# write_leb_difference GAP BYTES
write_leb_difference() {
  assemble leb <<END
      start; from: call to; .space $1; to: nop
      .data; .reloc ., R_RISCV_NONE, to; .reloc ., R_RISCV_NONE, from; .byte $2
      .balign 8, 0
END
  retype leb.o .data 60 61
}

@test "an LEB128 difference keeps its length, and is refused if it does not fit" {
  write_leb_difference 122 0
  link_with_all leb.o
  equal "$(words .data)" 126
  write_leb_difference 124 '0x80, 0x80, 0'
  link_with_all leb.o
  equal "$(words .data)" $((0x008180))
  write_leb_difference 124 0
  refused 1 "leb.o:(.data+0x0): R_RISCV_SET_ULEB128*128 does not fit into 7 bits" leb.o
  retype leb.o .data 0 61
  refused 1 "R_RISCV_SUB_ULEB128 has nothing to subtract from" leb.o
}

@test "a TLS descriptor's four instructions give the variable's offset" {
  assemble descriptor <<'END'
      start
high: .reloc ., R_RISCV_NONE, variable; auipc a1, 0
      .reloc ., R_RISCV_NONE, high; ld a2, 0(a1)
      .reloc ., R_RISCV_NONE, high; addi a0, a1, 0
      .reloc ., R_RISCV_NONE, high; jalr t0, a2
      li t0, 0x12900; sub a0, a0, t0; seqz a0, a0; exit
      .section .tbss, "awT", @nobits; .space 0x12900; variable: .space 4
END
  retype descriptor.o .text 62 63 64 65
  link_with_all descriptor.o
  exits_with 1 program
}

@test "data may hold the distance to a slot of the GOT, but code may not add to a slot's symbol" {
  assemble slot <<'END'
      start; lla t0, word; lw t1, 0(t0); add t0, t0, t1; ld t0, 0(t0); jalr t0; exit
      function five, 5
      .data; word: .reloc ., R_RISCV_NONE, five; .4byte 0
END
  retype slot.o .data 41
  link_with_all slot.o
  exits_with 5 program
  assemble sum <<<'start; auipc a0, %got_pcrel_hi(_start + 8)'
  refused 1 "sum.o*R_RISCV_GOT_HI20 against '_start' cannot have an addend" sum.o
}
