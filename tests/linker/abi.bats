#!/usr/bin/env bats
# What objects say about themselves in flags, attributes and notes, and what the program says then.

export TARGET=riscv64
load linking

flags_of() {
  cross readelf -h "$1" | sed -n 's/^ *Flags: *//p'
}

attributes_of() {
  cross readelf -A "$1" | sed -n 's/^ *Tag_[A-Za-z]*_//p' | xargs
}

@test "the program has the flags RVC and TSO if any object has" {
  assemble plain -march=rv64g <<<'start; nop'
  assemble compressed -march=rv64gc <<<'nop'
  assemble ordered -march=rv64g_ztso <<<'nop'
  link_with_all plain.o compressed.o ordered.o
  equal "$(flags_of program)" "0x15, RVC, TSO, double-float ABI"
}

@test "code with fewer registers is refused, naming both objects, but mere data is not" {
  assemble data -march=rv64i -mabi=lp64 <<<'.data; .byte 1'
  assemble main <<<'start; nop'
  assemble small <<<'nop'
  poke small.o 48 0x0c
  refused 1 "small.o: its number of registers (RVE) differs from that of main.o" \
    data.o main.o small.o
  link_with_all data.o main.o
  equal "$(flags_of program)" "$(flags_of main.o)"
}

@test "the program lists the extensions of all objects, in order and in their newest versions" {
  assemble one <<<'.attribute arch, "rv64i2p0_f2p2_d2p2_zbb1p0_zve32x1p0_xtheadba1p0"; start; nop'
  assemble two <<'END'
      .attribute arch, "rv64i2p1_m2p0_f2p2_d2p2_c2p0_zifencei2p0_zba1p0_svinval1p0"
      .attribute unaligned_access, 1; .attribute stack_align, 16; nop
END
  link_with_all one.o two.o
  cross ld -o gnu one.o two.o 2>/dev/null
  equal "$(attributes_of program)" "$(attributes_of gnu)"
  [[ $(attributes_of program) == *rv64i2p1_m2p0_*_zba1p0_zbb1p0_*_svinval1p0_xtheadba1p0* ]]
  equal "$(program_header RISCV_ATTRIBUT)" "$(program_header RISCV_ATTRIBUT gnu)"
}

@test "attributes that must agree are refused if they do not" {
  while IFS='|' read -r first second message; do
    assemble one -march=rv64i -mabi=lp64 <<<".attribute $first; start; nop"
    assemble two -march=rv64i -mabi=lp64 <<<".attribute $second; nop"
    refused 1 "two.o: $message" one.o two.o
  done <<'END'
stack_align, 16|stack_align, 8|its stack alignment differs from that of one.o
arch, "rv64if"|arch, "rv64i_zfinx"|its instruction set (f excludes zfinx) differs from that of one.o
14, 1|14, 3|its ABI for atomic operations differs
16, 1|16, 2|its use of the register x3 differs
16, 0|16, 3|its use of the register x3 differs
16, 3|16, 0|its use of the register x3 differs
100, 1|20, 1|the attribute 20 in .riscv.attributes is not supported
END
}

@test "x3 as a temporary goes with objects that have no code, and an unknown use with a global pointer" {
  assemble temporary <<<'.attribute 16, 3; start; nop'
  assemble data <<<'.data; .byte 1'
  atpos-ld -o program data.o temporary.o data.o
  assemble pointer <<<'.attribute 16, 1; start; nop'
  assemble unknown <<<'nop'
  atpos-ld -o program unknown.o pointer.o unknown.o
}

@test "attributes that differ but work together give the more demanding one" {
  for number in 1 2 3; do
    assemble "o$number" <<<".attribute 14, $((number < 3 ? number + 1 : 2)); .weak _start; _start:"
  done
  link_with_all o1.o o2.o o3.o
  cross objcopy --dump-section .riscv.attributes=dumped program /dev/null
  equal "$(tail -c 2 dumped | od -An -t u1 | xargs)" "14 3"
  assemble old <<<'.attribute priv_spec, 1; .attribute priv_spec_minor, 10; start'
  assemble new <<<'.attribute priv_spec, 1; .attribute priv_spec_minor, 11'
  link_with_all old.o new.o o1.o
  [[ $(attributes_of program) == *"priv_spec: 1 priv_spec_minor: 11"* ]]
}

@test "m68k processors go together, and give the same flags, as with GNU ld" {
  TARGET=m68k
  processors=(68000 68020 cpu32 fidoa 5206 5206e 5208 5407 5475 54455 51qe)
  for name in "${processors[@]}"; do
    assemble "$name" "-mcpu=$name" <<<nop
  done
  for first in "${processors[@]}"; do
    for second in "${processors[@]}"; do
      if cross ld -e0 -o gnu "$first.o" "$second.o" 2>/dev/null; then
        atpos-ld -e0 -o program "$first.o" "$second.o"
        cmp -i 36 -n 4 program gnu
      else
        refused 1 "$second.o: its * differs from that of $first.o" -e0 "$first.o" "$second.o"
      fi
    done
  done
}

@test "m68k's hard and soft floating point do not go together" {
  TARGET=m68k
  assemble main <<<'start; nop'
  assemble hard <<<'.gnu_attribute 4, 1'
  assemble soft <<<'.gnu_attribute 4, 2'
  refused 1 "soft.o: its floating-point ABI differs from that of hard.o" main.o hard.o soft.o
  link_with_all main.o soft.o
  equal "$(attributes_of program)" "M68K_ABI_FP: soft float"
}

@test "the stack is executable if an object asks, unless an option says otherwise" {
  assemble main <<<'start; nop'
  assemble asks <<<'.section .note.GNU-stack, "x"'
  while IFS='|' read -r words permissions; do
    # shellcheck disable=SC2086
    link_with_all main.o $words
    equal "$(program_header GNU_STACK | cut -d ' ' -f 3)" "$permissions"
  done <<'END'
|RW
asks.o|RWE
asks.o -z noexecstack|RW
-z noexecstack -zexecstack --error-execstack|RWE
END
  refused 1 "asks.o asks for an executable stack" --error-execstack main.o asks.o
  assemble both <<<'.section patched, "awx"; nop'
  refused 1 "patched makes memory both writable and executable" --error-rwx-segments main.o both.o
  for check in execstack rwx-segments; do
    run -0 atpos-ld "--warn-$check" -o program main.o asks.o both.o
    [[ $output == *warning:*executable* && ${#lines[@]} == 1 ]]
    refused 1 "executable*--fatal-warnings" "--warn-$check" --fatal-warnings main.o asks.o both.o
    atpos-ld "--warn-$check" "--error-$check" "--no-warn-$check" --fatal-warnings -o program main.o asks.o both.o
  done
}
