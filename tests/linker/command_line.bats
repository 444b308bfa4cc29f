#!/usr/bin/env bats
# Options, response files and the files that the linker writes.

load linking

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  assemble main -march=rv64gc <<'END'
      start; call five; lw t0, value; add a0, a0, t0; exit
      function five, 5
      .data; .globl value; value: .4byte 30
      .bss; .space 5000
END
  atpos-ld -o expected main.o
}

@test "a flash image is the loaded bytes from the base address on" {
  for base in 0 0x412000 0x80000000; do
    link_with_all "-Ttext=$base" main.o
    equal "$(address_of _start)" $((base))
    cross objcopy -O binary program copied
    link_with_all --oformat binary "-Ttext=$base" main.o
    cmp program copied
  done
}

@test "-Map gives each section's address, size and cut, and each global symbol" {
  link_with_all -Map=map main.o
  grep -Eq "^0x0*$(printf %x "$(address_of _start)") +26 +4 +main.o:\(.text\)$" map
  grep -Eq "^0x0*$(printf %x "$(address_of value)") +value$" map
}

@test "--stats counts the sites relaxed and the bytes cut, and times each pass" {
  for name in "${BACK_ENDS[@]}"; do
    "atpos-ld-$name" --stats -o program main.o >stats
    grep -Eq '^sites relaxed +1$' stats
    grep -Eq '^bytes cut +4$' stats
    grep -Eq '^relax +[0-9.]+ ms$' stats
  done
}

@test "--schedule overrules the back end's own, and the bytes stay the same" {
  for name in "${BACK_ENDS[@]}"; do
    for case in sweep:sweeps pending:rounds; do
      "atpos-ld-$name" --stats --schedule "${case%:*}" -o program main.o >stats
      grep -E "^${case#*:} +[1-9]" stats
      cmp program expected
    done
  done
  refused 2 "--schedule: 'fast' is not supported; the choices are: sweep pending" --schedule fast
}

@test "--describe gives one line about the back end, or the answer for one key" {
  equal "$(atpos-ld-naive --describe | grep -c .)" 1
  equal "$(atpos-ld-naive --describe=schedule) $(atpos-ld-flat --describe=schedule)" "sweep pending"
  equal "$(atpos-ld-hash --describe=uses-threads) $(atpos-ld-flat --describe=uses-threads)" "no yes"
  equal "$(atpos-ld-naive --describe=builds-on | wc -c) $(atpos-ld-hash --describe=builds-on)" "1 cursor"
  [[ $(atpos-ld-cursor --describe=fixed-functions) == *FindRelocAtPos* ]]
  refused 2 "'colour' is not supported; the choices are: schedule" --describe=colour
}

@test "an entry that nobody defines is a warning, or with --fatal-warnings an error" {
  run -0 atpos-ld -e nowhere -o program main.o
  [[ $output == *"warning: the entry symbol 'nowhere' is not defined"* ]]
  refused 1 "the entry symbol 'nowhere' is not defined" --fatal-warnings -e nowhere main.o
}

@test "--warn-common names a common symbol that meets another, or a definition" {
  assemble one <<<'.comm shared, 4; .comm alone, 4'
  assemble two <<<'.comm shared, 8'
  assemble defined <<<'.data; .globl shared; shared: .4byte 1'
  prints_nothing atpos-ld --warn-common --fatal-warnings -o program main.o one.o 2>&1
  for files in 'one.o two.o' 'one.o defined.o' 'defined.o one.o'; do
    read -r first second <<<"$files"
    refused 1 "warning: $second: 'shared' is defined in $first too" --warn-common --fatal-warnings main.o "$first" "$second"
    atpos-ld --fatal-warnings -o program main.o "$first" "$second"
  done
}

@test "an option that asks for what is not done says so" {
  for option in --compress-debug-sections=zlib --relax-gp --no-undefined-version -zcommon-page-size=4096; do
    run -0 atpos-ld "$option" -o program main.o
    [[ $output == *"warning: "*"${option#-z} is not supported, and is ignored" ]]
    refused 1 "is not supported, and is ignored" "$option" --fatal-warnings main.o
  done
  atpos-ld --compress-debug-sections=none --fatal-warnings -o program main.o
}

@test "the build id follows the contents" {
  assemble more <<<'function six, 6'
  atpos-ld --build-id -o one main.o
  atpos-ld --build-id -o two main.o more.o
  [[ $(cross readelf -n one | grep 'Build ID') != "$(cross readelf -n two | grep 'Build ID')" ]]
  exits_with 35 one
}

@test "a response file may be quoted, nested, and saved with any line ends or a byte-order mark" {
  cp main.o "it's é.o"
  echo '"it'\''s é.o"' >inner.rsp
  for text in '-o program\n@inner.rsp' '\xef\xbb\xbf-o program  \r\n\r\n@inner.rsp\r\n' \
    "-o\r'program'\rit\\\\'s\\\\ é.o\r"; do
    rm -f program
    printf %b "$text" >link.rsp
    atpos-ld @link.rsp
    cmp program expected
  done
}

@test "a bad response file is refused with the cause" {
  echo @loop.rsp >loop.rsp
  refused 1 "loop.rsp: response files are nested more than 32 deep" @loop.rsp
  echo '"main.o' >open.rsp
  refused 1 "open.rsp: a \" quote is not closed" @open.rsp
  echo main.o | iconv -t UTF-16 >wide.rsp
  refused 1 "wide.rsp*save it as UTF-8" @wide.rsp
  refused 1 "missing.rsp: No such file" @missing.rsp
}

@test "what is not supported is refused by name" {
  refused 1 "-shared: dynamic linking is not supported" -shared main.o
  refused 1 "-T: linker scripts are not supported" -T script.ld main.o
  echo 'GROUP ( main.o )' >libscript.a
  refused 1 "libscript.a*linker scripts are not supported" main.o -L. -lscript
  refused 1 "-r: partial links" -r main.o
  refused 2 "unknown option '--frobnicate'" --frobnicate main.o
  refused 2 "'srec' is not supported; the choices are: binary" --oformat srec main.o
  refused 2 "no input files"
  refused 1 "cannot find -lnone" main.o -lnone
}

@test "an object for another machine is refused, with the targets that there are" {
  echo 'int x;' | clang --target=x86_64-linux-gnu -x c -c -o native.o -
  refused 1 "native.o: is for x86-64*m68k*riscv64" native.o
  TARGET=m68k assemble old <<<'rts'
  refused 1 "old.o: is for m68k, but this link is for riscv64" main.o old.o
  refused 1 "-m elf_x86_64: the supported architectures are" -m elf_x86_64 main.o
  assemble soft -march=rv64i -mabi=lp64 <<<'function f, 1'
  refused 1 "soft.o: its floating-point ABI differs from that of main.o" main.o soft.o
}

@test "an error or a full disk leaves the previous output whole, and nothing beside it" {
  mkdir out
  cp expected out/program
  assemble far <<<'jal _start + 0x200000'
  run -1 atpos-ld -o out/program main.o far.o
  assemble large <<<'.data; .space 100000'
  run -1 bash -c 'ulimit -f 50 && atpos-ld -o out/program main.o large.o'
  [[ $output == *"cannot write out/program: File too large"* ]]
  cmp out/program expected
  equal "$(ls -A out)" program
}

@test "Ctrl-C while writing leaves the previous output whole, and nothing beside it" {
  cat >interrupt.c <<'END'
#include <signal.h>
int rename(const char *from, const char *to) { return raise(SIGINT); }
END
  cc -shared -fPIC -o interrupt.so interrupt.c
  mkdir out
  echo previous >out/program
  run -130 env --default-signal=INT LD_PRELOAD="$PWD/interrupt.so" \
    ASAN_OPTIONS=verify_asan_link_order=0 atpos-ld -o out/program main.o
  equal "$(ls -A out) $(cat out/program)" "program previous"
}

@test "pipes, devices and symbolic links are written in place" {
  atpos-ld -o /dev/stdout main.o | cmp - expected
  atpos-ld -o /dev/null main.o
  [[ -c /dev/null ]]
  run -1 atpos-ld -o /dev/full main.o
  [[ $output == *"No space left"* ]]
  touch real
  ln -s real alias
  atpos-ld -o alias main.o
  [[ -L alias ]]
  cmp real expected
}

@test "an input is never overwritten" {
  cp main.o copy.o
  for option in -o -Map; do
    run -1 atpos-ld "$option" main.o main.o
    [[ $output == *"main.o: is both an input and"* ]]
    cmp main.o copy.o
  done
}
