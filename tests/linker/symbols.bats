#!/usr/bin/env bats
# Which definition wins. Each case is put to GNU ld as well.

export TARGET=riscv64
load linking

# gives STATUS ARGUMENT...
gives() {
  link_with_all "${@:2}"
  exits_with "$1" program
  cross ld --no-relax -o gnu "${@:2}"
  exits_with "$1" gnu
}

# archive NAME MEMBER...
archive() {
  cross ar rcs "$@"
}

write_caller() {
  assemble main <<<'start; call f; exit'
}

@test "a strong definition beats a weak one, and the first weak one beats the second" {
  write_caller
  assemble weak1 <<<'function f, 1, weak'
  assemble weak2 <<<'function f, 2, weak'
  assemble strong <<<'function f, 3'
  gives 2 main.o weak2.o weak1.o
  gives 3 main.o weak1.o strong.o weak2.o
  archive libstrong.a strong.o
  gives 1 main.o weak1.o libstrong.a
}

@test "the first archive behind the reference wins, and in it the first member" {
  write_caller
  for number in 1 2 3; do
    assemble "f$number" <<<"function f, $number"
  done
  archive lib1.a f1.o
  archive lib32.a f3.o f2.o
  gives 1 main.o lib1.a lib32.a
  gives 3 lib1.a main.o -L. -l32 -l:lib1.a
  refused 1 "undefined symbol 'f'*archive that comes later" lib1.a main.o
}

@test "a weak reference takes nothing from an archive, but -u and --whole-archive do" {
  assemble main <<<'.weak f; start; ld a0, word; snez a0, a0; exit; word: .8byte f'
  assemble f <<<'function f, 1'
  archive lib.a f.o
  gives 0 main.o lib.a
  gives 1 -u f main.o lib.a
  gives 1 main.o --whole-archive lib.a --no-whole-archive
  gives 0 main.o --push-state --whole-archive --pop-state lib.a
}

@test "archives that need each other link in a group" {
  write_caller
  assemble f <<<'.globl f; f: tail g'
  assemble g <<<'.globl g; g: tail h'
  assemble h <<<'function h, 8'
  archive outer.a h.o f.o
  archive inner.a g.o
  gives 8 main.o --start-group outer.a inner.a --end-group
  refused 1 "inner.a(g.o)*undefined symbol 'h'" main.o outer.a inner.a
}

@test "common symbols merge at their largest size and alignment" {
  assemble main <<<'.comm c, 4, 4; start; lw a0, c; exit'
  assemble large <<<'.comm c, 100, 256'
  gives 0 main.o large.o
  equal $(($(address_of c) % 256)) 0
  equal "$(cross nm -S -t d program | awk '$4 == "c" { print $2 + 0 }')" 100
}

@test "a definition beats a common symbol, even from an archive, unless it is weak" {
  assemble main <<<'.comm c, 4, 4; start; lw a0, c; exit'
  assemble strong <<<'.data; .globl c; c: .4byte 9'
  assemble weak <<<'.data; .weak c; c: .4byte 4'
  archive lib.a strong.o
  gives 9 main.o strong.o
  gives 9 main.o lib.a
  gives 0 weak.o main.o
}

@test "a reference takes the member that has the symbol as common" {
  assemble main <<<'start; lla a0, c; andi a0, a0, 127; exit; .bss; .space 3'
  assemble common <<<'.comm c, 8, 128'
  archive lib.a common.o
  gives 0 main.o lib.a
}

@test "the first copy of a COMDAT group is kept, with its unwind record alone" {
  write_caller
  for number in 1 2; do
    assemble "copy$number" <<END
      .section .text.f, "axG", @progbits, f, comdat
      .cfi_startproc; function f, $number; .cfi_endproc
      .text; .cfi_startproc; function own$number, 0; .cfi_endproc
END
  done
  gives 2 main.o copy2.o copy1.o
  equal "$(cross readelf --debug-dump=frames program | grep -c FDE)" 3
}

@test "a thin archive's members are found from the archive's folder" {
  write_caller
  mkdir -p "my lib/objects"
  assemble "my lib/objects/a_name_of_more_than_sixteen_bytes" <<<'function f, 6'
  (cd "my lib" && cross ar rcsT libthin.a objects/*.o)
  gives 6 main.o -L "my lib" -lthin
  gives 6 main.o --whole-archive "my lib/libthin.a"
  rm "my lib"/objects/*.o
  refused 1 "a_name_of_more_than_sixteen_bytes.o: No such file" main.o "my lib/libthin.a"
}

@test "an archive's index may have 64-bit offsets" {
  write_caller
  assemble f <<<'function f, 6'
  SYM64_THRESHOLD=0 llvm-ar rcs wide.a f.o
  grep -q /SYM64/ wide.a
  gives 6 main.o wide.a
}

@test "names that differ only behind their 256th byte are two symbols" {
  long=$(printf 'x%.0s' {1..300})
  assemble main <<<"start; call ${long}b; exit"
  assemble both <<<"function ${long}a, 1; function ${long}b, 2"
  gives 2 main.o both.o
}

@test "-e chooses the entry, from an archive too" {
  assemble main <<<'start; li a0, 1; exit'
  assemble other <<<'.globl other; other: li a0, 2; exit'
  archive lib.a other.o
  gives 2 -e other main.o lib.a
}

@test "an object may have more sections than 16 bits can number" {
  {
    echo 'start; call f66000; exit'
    seq 66000 | sed 's/.*/.section .text.&, "ax"; f&: li a0, & % 100 + 1; ret/'
  } | assemble wide
  atpos-ld -o program wide.o
  exits_with 1 program
}

@test "each undefined symbol is named once, with the place of its first use" {
  assemble main <<<'start; .type _start, @function; call f; call f; call g; .size _start, . - _start'
  run -1 atpos-ld main.o
  equal "${#lines[@]}" 2
  [[ ${lines[0]} == *"main.o:(.text+0x0) in _start: undefined symbol 'f'"* ]]
  [[ ${lines[1]} == *"main.o:(.text+0x10) in _start: undefined symbol 'g'"* ]]
}

@test "a duplicate symbol is named with both files" {
  write_caller
  assemble one <<<'function f, 1'
  assemble two <<<'function f, 2'
  refused 1 "two.o: duplicate symbol 'f', first defined in one.o" main.o one.o two.o
}

@test "--wrap sends undefined references to the wrapper, which can reach the original" {
  write_caller
  assemble f <<<'function f, 20; .globl inside; inside: call f; exit'
  assemble wrapper <<'END'
      .globl __wrap_f
__wrap_f: mv s0, ra; call __real_f; addi a0, a0, 5; jr s0
END
  archive lib.a f.o wrapper.o
  gives 25 --wrap=f main.o lib.a
  gives 25 main.o lib.a --wrap f --wrap unused --gc-sections
  gives 20 --wrap=f -e inside f.o wrapper.o
  refused 1 "undefined symbol '__wrap_f'" --wrap=f main.o f.o
}

@test "--defsym defines a number, a second name or a sum, and beats a definition" {
  write_caller
  assemble g <<<'function g, 7; function h, 8'
  assemble f <<<'function f, 1'
  archive lib.a g.o
  gives 7 --defsym f=g main.o lib.a
  gives 7 --defsym f=g main.o f.o g.o
  gives 8 --defsym f=later --defsym 'later = g + 0x10 - 010' main.o g.o
  assemble number <<<'start; ld a0, word; exit; word: .8byte n'
  gives 42 --defsym n=1 --defsym n=1K-982 number.o
  link_with_all --defsym n=_end+4 number.o
  equal "$(distance _end n)" 4
  refused 1 "--defsym f: undefined symbol 'nothing'" --defsym f=nothing main.o
  refused 1 "is defined by itself" --defsym f=g --defsym g=f main.o
  for text in f f= 'f=g*2' f=g+h f=1-g f=. f=12x; do
    refused 2 "--defsym: '*' is not supported" --defsym "$text" main.o
  done
}

@test "--sort-common places common symbols by alignment" {
  assemble main <<<'start; .comm medium, 4, 4; .comm large, 4, 16; .comm small, 4, 1'
  for case in ':large medium small' '=ascending:small medium large'; do
    link_with_all "--sort-common${case%:*}" main.o
    equal "$(cross nm -n program | awk '$2 == "B" { print $3 }' | xargs)" "${case#*:}"
  done
}

@test "a symbol gets the strictest visibility that any object gives it" {
  assemble main <<<'.hidden f; start; call f; exit'
  assemble f <<<'.protected f; function f, 1'
  link_with_all main.o f.o
  cross readelf -sW program | grep -E 'HIDDEN +[0-9]+ f$'
}

@test "a plain reference to thread-local data is refused, and so is the reverse" {
  echo '__thread int value = 1;' >thread.c
  echo 'int value = 1;' >plain.c
  echo 'extern int value; int _start(void) { return value; }' >plain_use.c
  sed 's/extern/& __thread/' plain_use.c >thread_use.c
  echo 'void __tls_get_addr(void) {} void __m68k_read_tp(void) {}' >runtime.c
  for TARGET in riscv64 m68k; do
    for flag in -fno-pic -fPIC; do
      cross gcc -O1 "$flag" -c ./*.c
      refused 1 "plain_use.o*'value' is thread-local (TLS) in thread.o" plain_use.o thread.o
      refused 1 "thread_use.o*'value' is not thread-local (TLS) in plain.o" \
        thread_use.o plain.o runtime.o
    done
  done
}
