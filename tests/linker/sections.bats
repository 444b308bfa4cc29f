#!/usr/bin/env bats
# Sections that need more than being copied, and references into those that are dropped.

export TARGET=riscv64
load linking

@test "sections that describe others stand in the order of those" {
  assemble main <<'END'
      .section late, "ax"; fourth: nop
      start; second: nop
      .section .text.more, "ax"; third: nop
      .section .text.startup, "ax"; first: nop
      .section table, "ao", @progbits, fourth; .8byte 4
      .section table, "ao", @progbits, third; .8byte 3
      .section table, "ao", @progbits, first; .8byte 1
      .section table, "ao", @progbits, second; .8byte 2
END
  link_with_all main.o
  cross ld -o gnu main.o
  equal "$(words table), $(words table gnu)" "1 2 3 4, 1 2 3 4"
  prints_nothing complaints_about program
}

@test "the description of a discarded copy goes with it" {
  for number in 1 2; do
    assemble "copy$number" <<END
      .section .text.f, "axG", @progbits, f, comdat; .weak _start; _start: here: nop
      .section table, "ao", @progbits, here; .8byte $number, here
END
  done
  link_with_all copy2.o copy1.o
  equal "$(words table)" "2 $(address_of _start)"
}

@test "a list of patchable entries reaches the copy that was kept, and code may not" {
  assemble copy <<'END'
      .section .text.f, "axG", @progbits, f, comdat; .weak _start; _start: nop; .Lentry: nop
      .section __patchable_function_entries, "aw"; .8byte .Lentry
END
  link_with_all copy.o copy.o
  entry=$(($(address_of _start) + 4))
  equal "$(words __patchable_function_entries)" "$entry $entry"
  cross objcopy --rename-section __patchable_function_entries=pointers copy.o other.o
  refused 1 "other.o*in .text.f, which is not part of the program" copy.o other.o
}

@test "with -g3, each object's macros include the copy of a header's that was kept" {
  printf '#include <stddef.h>\nint _start;\n' >one.c
  printf '#include <stddef.h>\nint other;\n' >two.c
  for TARGET in riscv64 m68k; do
    cross gcc -g3 -c one.c two.c
    link_with_all one.o two.o
    cross readelf --debug-dump=macro program | grep -o 'import - offset : .*' | sort | uniq -c >imports
    equal "$(awk '{ print $1 }' imports | sort -u)" 2
    run -1 grep -E ': (0x)?0$' imports
  done
}

@test "a global symbol in a section that is left out cannot be used" {
  assemble main <<<'start; lla a0, gone'
  assemble other <<<'.section excluded, "ae"; .globl gone; gone: .byte 1'
  refused 1 "main.o*'gone' in excluded, which is not part of the program" main.o other.o
}

@test "the marks that end gcc's own list of constructors stay out of the array" {
  assemble crtbegin <<<'.section .ctors, "aw"; .8byte -1'
  assemble main <<<'start; nop; .section .ctors, "aw"; .8byte _start'
  assemble crtend <<<'.section .ctors, "aw"; .8byte 0'
  link_with_all crtbegin.o main.o crtend.o
  equal "$(words .init_array)" "$(address_of _start)"
  equal "$(words .ctors)" "18446744073709551615 0"
}

@test "an object's own build id gives way to the program's" {
  assemble main <<<'start; nop'
  cross ld -r --build-id -o marked.o main.o
  link_with_all --build-id marked.o
  equal "$(cross readelf -n program | grep -c 'Build ID')" 1
}

@test "a section that the linker would misread is refused" {
  assemble main <<<'start; call _start'
  cp main.o compact.o
  poke compact.o "$(section_field main.o .rela.text 4)" 0x14 0 0 0x40
  refused 1 "compact.o: .rela.text: only relocation tables of the type RELA" compact.o
  poke main.o "$(section_field main.o .text 9)" 1
  refused 1 "main.o: .text asks for special handling" main.o
}

@test "a damaged compressed section is refused by name" {
  for form in zlib zlib-gnu zstd; do
    assemble main "--compress-debug-sections=$form" <<<'start; .section .debug_info; .space 999'
    poke main.o $(($(contents main.o '.z\?debug_info') + 10)) 1
    refused 1 "main.o: damaged object: cannot decompress" main.o
  done
}
