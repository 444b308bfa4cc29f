#!/usr/bin/env bats
# Indirect functions, whose code a resolver chooses when the program starts.

load linking

@test "every route to a global or local indirect function leads to the resolver's choice" {
  cat >chosen.c <<'END'
static int Seven(void) { return 7; }
static int Nine(void) { return 9; }
static int (*PickSeven(void))(void) { return Seven; }
static int (*PickNine(void))(void) { return Nine; }
static int (*PickNothing(void))(void) { __builtin_trap(); }
int Global(void) __attribute__((ifunc("PickSeven")));
int Alias(void) __attribute__((alias("Global")));
int Unused(void) __attribute__((ifunc("PickNothing")));
static int Local(void) __attribute__((ifunc("PickNine")));
int (*volatile local_in_data)(void) = Local;
void *GlobalInCode(void) { return Global; }
void *LocalInCode(void) { return Local; }
int CallLocal(void) { return Local() + 1; }
END
  cat >main.c <<'END'
#include <stdio.h>
int Global(void), Alias(void), CallLocal(void);
void *GlobalInCode(void), *LocalInCode(void);
extern int (*volatile local_in_data)(void);
int (*volatile global_in_data)(void) = Global;
int main(void) {
  printf("%d %d %d %d ", Global(), global_in_data(), CallLocal(), local_in_data());
  printf("%d%d%d%d", global_in_data == Global, global_in_data == Alias,
         global_in_data == GlobalInCode(), local_in_data == LocalInCode());
}
END
  for flags in -fPIC -fno-pic '-fno-pic -mcmodel=medany' '-fPIC -fno-plt'; do
    # shellcheck disable=SC2086
    cross gcc -O1 $flags -c main.c chosen.c
    drive gcc -o program main.o chosen.o
    equal "$(execute program)" "7 7 10 9 1111"
  done
  cross nm program | grep -q ' i Global$'
  cross strip -o stripped program
  equal "$(execute stripped)" "7 7 10 9 1111"
}

@test "a call to an indirect function is relaxed, and its resolver follows the cuts" {
  assemble main <<'END'
      start
      lla s0, __rela_iplt_end; ld t0, -8(s0); jalr t0
      ld t0, __rela_iplt_start; sd a0, 0(t0)
site: call f
after: exit
      .type f, @gnu_indirect_function
f:    lla a0, five; ret
      function five, 5
END
  link_with_all main.o
  exits_with 5 program
  equal "$(distance site after) $(distance __rela_iplt_start __rela_iplt_end)" "4 24"
}

@test "m68k refuses an indirect function, global or local" {
  for binding in globl local; do
    TARGET=m68k assemble main <<<".$binding f; .type f, @gnu_indirect_function; start; jsr f; f: rts"
    refused 1 "main.o: 'f' is an indirect function (ifunc), and m68k has none" main.o
  done
}
