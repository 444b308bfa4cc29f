#!/usr/bin/env bats
# Compiler output with glibc and libstdc++, linked through the compiler's driver and then run.

load linking

# The arguments that the driver would give the linker.
save_link_line() {
  mkdir recorder
  printf '#!/bin/sh\nprintf "%%s\\n" "$@" >link.rsp\n' >recorder/ld
  chmod +x recorder/ld
  cross "$1" -static -B recorder/ "${@:2}"
}

check_hello() {
  cross gcc -O2 -c "$PROGRAMS/hello.c"
  drive gcc -o program hello.o
  equal "$(execute program)" "hello 1.5"
  cross gcc -static -o gnu hello.o
  (($(code_size program) * 1000 <= $(code_size gnu) * 1005))
  save_link_line gcc hello.o
  for name in "$@"; do
    "atpos-ld-$name" @link.rsp -o other
    cmp program other
  done
}

check_features() {
  cross g++ -O1 "$@" -c "$PROGRAMS/features.cc"
  drive g++ -pthread "$@" -o program features.o
  equal "$(execute program)" \
    "+early +late +plain +frame +frame -frame -frame 42,0,0 1 -plain -late -early "
}

@test "hello runs on riscv64, the same from each back end, with no more code than GNU ld's" {
  check_hello cursor hash tree
}

@test "hello runs on m68k" {
  TARGET=m68k check_hello hash tree
}

@test "C++ with exceptions, threads and priorities runs on riscv64, on any number of threads" {
  check_features
  save_link_line g++ -pthread features.o
  for linker in 'flat --threads=1' 'flat --threads=7' hash tree; do
    # shellcheck disable=SC2086
    atpos-ld-$linker @link.rsp -o other
    cmp program other
  done
}

@test "the same runs as position-independent code with a section for each function" {
  check_features -fPIC -ffunction-sections -fdata-sections -g -Wl,--gc-sections,-z,relro
  prints_nothing complaints_about program
}

@test "the same runs on m68k" {
  TARGET=m68k check_features
  TARGET=m68k check_features -fPIC -ffunction-sections -Wl,--gc-sections,-z,relro
}

@test "addr2line gives the right lines after cuts, also from compressed debug sections" {
  {
    echo 'volatile int sink; __attribute__((noinline)) void f1(void) { sink++; }'
    for i in {2..40}; do
      echo "void f$i(void) { f$((i - 1))(); f1(); sink++; }"
    done
    echo 'int main(void) { f3(); return sink; }'
  } >lines.c
  for flags in -g '-gdwarf-4 -gz' '-g -gz=zlib-gnu' '-g -Wa,--compress-debug-sections=zstd'; do
    # shellcheck disable=SC2086
    cross gcc -O1 -fno-inline $flags -c lines.c
    drive gcc -gz -o program lines.o
    exits_with 5 program
    for i in 2 21 40; do
      address=$(printf %x "$(address_of "f$i")")
      equal "$(cross addr2line -fs -e program "$address" | xargs)" "f$i lines.c:$i"
    done
    prints_nothing complaints_about program
  done
}

@test "-S drops the debug sections, and -s the symbols too" {
  cross gcc -g -c "$PROGRAMS/hello.c"
  for case in ':.debug_info .symtab' '-Wl,-S:.symtab' '-s:'; do
    # shellcheck disable=SC2086
    drive gcc ${case%:*} -o program hello.o
    equal "$(execute program)" "hello 1.5"
    equal "$(cross readelf -SW program | grep -Eo '\.debug_info|\.symtab' | xargs)" "${case#*:}"
  done
}

@test "constructors run by priority across objects, and a section's bounds have names" {
  for number in 1 2; do
    cat >"part$number.c" <<END
#include <stdio.h>
__attribute__((constructor($((500 - number))))) static void Early(void) { printf("early$number "); }
__attribute__((constructor)) static void Plain(void) { printf("plain$number "); }
__attribute__((destructor($((500 - number))))) static void Late(void) { printf("late$number "); }
__attribute__((used, section("items"))) static int item = $number;
END
  done
  cat >>part2.c <<'END'
extern int __start_items[], __stop_items[];
int main(void) { for (int *at = __start_items; at < __stop_items; at++) printf("%d ", *at); }
END
  drive gcc -o program part1.c part2.c
  equal "$(execute program)" "early2 early1 plain1 plain2 1 2 late1 late2 "
}

@test "a dynamic link and an LTO object are refused by name" {
  run -1 cross gcc -B "$ATPOS_BUILD/libexec/atpos/" "$PROGRAMS/hello.c"
  [[ $output == *"dynamic linking is not supported"* ]]
  cross gcc -flto -c "$PROGRAMS/hello.c"
  run -1 drive gcc hello.o
  [[ $output == *"hello.o: LTO objects are not supported"* ]]
}
