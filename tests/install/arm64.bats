#!/usr/bin/env bats
# What is written for arm64 alone, compiled for it and run under qemu.

load ../common

@test "on arm64 the stopwatch reads the virtual counter" {
  cat >watch.c <<'C'
#include <atpos/stopwatch.h>
static uint64_t Counter(void) {
  uint64_t ticks;
  __asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks));
  return ticks;
}
int main(void) {
  AtposStopwatch watch;
  AtposStopwatchInit(&watch);
  uint64_t before = Counter();
  AtposStopwatchStart(&watch);
  AtposStopwatchStop(&watch);
  return !(before <= watch.last_start && watch.last_stop <= Counter());
}
C
  aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Wconversion -Werror -static -I "$ATPOS_SOURCE/include" watch.c
  run -0 qemu-aarch64 a.out
  ATPOS_CLOCK=monotonic run -1 qemu-aarch64 a.out
}
