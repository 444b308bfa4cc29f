#!/usr/bin/env bats
# --gc-sections. What is kept and what is dropped is put to GNU ld as well.

export TARGET=riscv64
load linking

# keeps "NAME..." ARGUMENT...: of the symbols that start with "s_", just these remain.
keeps() {
  link_with_all --gc-sections "${@:2}"
  cross ld --gc-sections -o gnu "${@:2}"
  for name in program gnu; do
    equal "$name: $(cross nm "$name" | sed -n 's/^[0-9a-f]\+ . s_//p' | LC_ALL=C sort | xargs)" "$name: $1"
  done
}

@test "what the entry reaches stays, and a cycle that it does not reach goes" {
  assemble main <<'END'
      start; call s_first; exit
      .section .text.first, "ax"; s_first: ld a0, s_data; ret
      .section .data.used, "aw"; s_data: .8byte 6, s_shared, s_common
      .section .text.ping, "ax"; s_ping: call s_pong; call missing
      .section .text.pong, "ax"; s_pong: call s_ping
      .section .tbss.unused, "awT", @nobits; s_thread: .space 8
      .comm s_common, 8, 8
END
  assemble other <<'END'
      .section .text.shared, "ax"; function s_shared, 1
      .section .text.spare, "ax"; function s_spare, 2
      .comm s_spare_common, 8, 8
END
  keeps "common data first shared" main.o other.o
  exits_with 6 program
  refused 1 "undefined symbol 'missing'" --gc-sections --no-gc-sections main.o other.o
  refused 1 "undefined symbol 'missing'" main.o other.o
  atpos-ld --gc-sections --print-gc-sections main.o other.o 2>removed
  grep -F "removing unused section '.text.ping' in file 'main.o'" removed
  run -1 grep -F .text.first removed
}

@test "the roots are the entry, wanted symbols, start-up sections, notes and retained sections" {
  {
    echo 'start; call alias'
    for name in wanted aliased ordinary; do
      echo ".section .text.$name, \"ax\"; function s_$name, 1"
    done
    for name in .preinit_array .init_array .init_array.00200 .fini_array .ctors .dtors.7; do
      echo ".section .text.from$name, \"ax\"; s_from$name: ret"
      echo ".section $name, \"aw\"; .8byte s_from$name"
    done
    cat <<'END'
      .section .init, "ax"; s_init: nop
      .section .fini, "ax"; s_fini: nop
      .section .initial, "ax"; s_initial: nop
      .section .note.mine, "a", @note; s_note: .4byte 0, 0, 0
      .section .data.retained, "awR"; s_retained: .byte 1
      .section .debug_info; .8byte s_ordinary
END
  } | assemble main
  keeps "aliased fini from.ctors from.dtors.7 from.fini_array from.init_array from.init_array.00200 \
from.preinit_array init note retained wanted" -u s_wanted --defsym alias=s_aliased main.o
  equal "$(words .debug_info)" 0
}

@test "a section stays if code that stays names its bounds" {
  assemble main <<'END'
      start; lla a0, __stop_items; exit
      .section .text.unused, "ax"; lla a0, __start_others
      .section items, "a"; s_item1: .byte 1
      .section others, "a"; s_other: .byte 1
END
  assemble more <<<'.section items, "a"; s_item2: .byte 2'
  keeps "item1 item2" main.o more.o
}

@test "a group stays or goes as a whole, and a description with what it describes" {
  {
    echo 'start; call s_used; exit'
    for name in used unused; do
      cat <<END
      .section .text.$name, "axG", @progbits, $name, comdat; function s_$name, 1
      .section .data.$name, "awG", @progbits, $name, comdat; s_${name}_mate: .byte 1
      .section table, "ao", @progbits, s_$name; s_${name}_entry: .8byte s_$name, s_${name}_name
      .section .rodata.$name, "a"; s_${name}_name: .byte 1
END
    done
  } | assemble main
  keeps "used used_entry used_mate used_name" main.o
}

@test "an unwind record keeps no function, but a function keeps what its record points at" {
  {
    echo 'start; call s_used; exit; .section .text.handler, "ax"; function s_handler, 0'
    for pair in unused:s_spare used:s_handler; do
      name=${pair%:*}
      cat <<END
      .section .text.$name, "ax"
      .cfi_startproc; .cfi_personality 0x1b, ${pair#*:}; .cfi_lsda 0x1b, s_${name}_actions
      function s_$name, 1; .cfi_endproc
      .section .gcc_except_table.$name, "a"; s_${name}_actions: .byte 1
END
    done
  } | assemble main
  assemble spare <<<'function s_spare, 0'
  keeps "handler used used_actions" main.o spare.o
  link_with_all --gc-sections main.o
  equal "$(cross readelf --debug-dump=frames program | grep -Eo 'CIE$|pc=[0-9a-f]+' | xargs)" \
    "CIE $(printf pc=%016x "$(address_of s_used)")"
}

@test "debug information stays right for what remains, and asks for nothing that was dropped" {
  cat >lines.c <<'END'
extern int missing; void Missing(int *);
void Unused(void) { Missing(&missing); Missing(0); }
int main(void) { return 4; }
END
  for TARGET in riscv64 m68k; do
    for version in 4 5; do
      cross gcc -O2 "-gdwarf-$version" -ffunction-sections -c lines.c
      atpos-ld --gc-sections -e main -o program lines.o
      equal "$(cross addr2line -fs -e program "$(printf %x "$(address_of main)")" | xargs)" \
        "main lines.c:3"
      prints_nothing complaints_about program
      # Only the last range of a list may be two zeros.
      equal "$(cross readelf --debug-dump=aranges program | grep -Ec '^ +0+ 0+$')" 1
    done
  done
}

@test "a chain of 30,000 sections needs no deep stack" {
  {
    echo 'start; call f30000; exit; .section .text.0, "ax"; f0: li a0, 9; ret'
    seq 30000 | awk '{ printf ".section .text.%d, \"ax\"; f%d: tail f%d\n", $1, $1, $1 - 1 }'
  } | assemble chain
  (ulimit -s 256 && atpos-ld --gc-sections -o program chain.o)
  exits_with 9 program
}

@test "a note that is not loaded keeps what it points at, and debug information does not" {
  assemble main <<'END'
      start; exit
      .section .data.probe, "aw"; s_probed: .byte 1
      .section .data.described, "aw"; s_described: .byte 1
      .section .note.probe, "", @note; .4byte 4, 8, 3; .asciz "abc"; .8byte s_probed
      .section .debug_info, ""; .8byte s_described
END
  keeps probed main.o
}
