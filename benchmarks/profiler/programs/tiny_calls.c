// Makes 20 million calls of a function that does next to nothing, and prints the nanoseconds that
// one took. A profiler's start and end are no part of that.
#include <atpos/stopwatch.h>
#include <stdio.h>

enum { CALLS = 20000000 };

// The empty assembly keeps the compiler from seeing through the call.
__attribute__((noinline)) static long Tiny(long value) {
  __asm__ volatile("" : "+r"(value));
  return value + 1;
}

int main(void) {
  AtposStopwatch watch;
  AtposStopwatchInit(&watch);
  long value = 0;
  AtposStopwatchStart(&watch);
  for (int call = 0; call < CALLS; call++)
    value = Tiny(value);
  AtposStopwatchStop(&watch);
  printf("%.3f\n", AtposStopwatchSeconds(&watch, watch.sum) * 1e9 / CALLS);
  return value != CALLS;
}
