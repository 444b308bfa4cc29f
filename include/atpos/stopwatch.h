// A stopwatch on the processor's cycle counter. It needs no library.
//
//   AtposStopwatch watch;
//   AtposStopwatchInit(&watch);
//   AtposStopwatchStart(&watch);
//   Work();
//   AtposStopwatchStop(&watch);
//   printf("%g s\n", AtposStopwatchSeconds(&watch, watch.last_interval));
//
// A tick is one step of a counter that keeps its rate whatever the core's speed: arm64's virtual
// counter, or x86's time-stamp counter where that is invariant. arm64's may step as seldom as every
// 40 ns, so time many repetitions of anything short. Elsewhere, or with ATPOS_CLOCK=monotonic in
// the environment, a tick is a nanosecond of the monotonic clock. Either way ticks are wall time.
#ifndef ATPOS_STOPWATCH_H
#define ATPOS_STOPWATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

// Strict ISO C, as with -std=c11, hides POSIX. This is what Linux has there.
#ifdef CLOCK_MONOTONIC
#define ATPOS_MONOTONIC_CLOCK CLOCK_MONOTONIC
#else
#define ATPOS_MONOTONIC_CLOCK 1
int clock_gettime(int clock, struct timespec *now);
#endif

#define ATPOS_CLOCK_FUNCTION static inline __attribute__((no_instrument_function))

typedef enum { ATPOS_CLOCK_MONOTONIC, ATPOS_CLOCK_COUNTER } AtposClock;

// The same instant on a clock and on the monotonic clock. Two of these give the clock's frequency.
typedef struct {
  uint64_t ticks;
  uint64_t nanoseconds;
} AtposInstant;

typedef struct {
  uint64_t last_start; // all times are in ticks
  uint64_t last_stop;
  uint64_t last_interval;
  uint64_t sum;      // of all intervals
  uint64_t count;    // of intervals
  uint64_t overhead; // what an interval around nothing reads; it is not taken off for you
  double ticks_per_second;
  AtposClock clock;
} AtposStopwatch;

// Slow: in a virtual machine, asking the processor takes microseconds.
ATPOS_CLOCK_FUNCTION AtposClock AtposChooseClock(void) {
  const char *wanted = getenv("ATPOS_CLOCK");
  if (wanted && strcmp(wanted, "monotonic") == 0)
    return ATPOS_CLOCK_MONOTONIC;
#if defined(__aarch64__)
  return ATPOS_CLOCK_COUNTER;
#elif defined(__x86_64__)
  const unsigned power_management_leaf = 0x80000007; // every x86-64 processor has it
  const unsigned invariant_counter_bit = 1U << 8;
  unsigned eax, ebx, ecx, edx;
  __cpuid(power_management_leaf, eax, ebx, ecx, edx);
  return edx & invariant_counter_bit ? ATPOS_CLOCK_COUNTER : ATPOS_CLOCK_MONOTONIC;
#else
  return ATPOS_CLOCK_MONOTONIC;
#endif
}

ATPOS_CLOCK_FUNCTION uint64_t AtposReadNanoseconds(void) {
  struct timespec now;
  clock_gettime(ATPOS_MONOTONIC_CLOCK, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

// The cheapest reading. The processor may take it a few instructions early or late.
ATPOS_CLOCK_FUNCTION uint64_t AtposReadClock(AtposClock source) {
  if (__builtin_expect(source == ATPOS_CLOCK_COUNTER, 1)) {
#if defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#elif defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#endif
  }
  return AtposReadNanoseconds();
}

// Neither the compiler nor the processor moves a reading of the clock across this.
ATPOS_CLOCK_FUNCTION void AtposFence(void) {
#if defined(__aarch64__)
  __asm__ volatile("isb" ::: "memory");
#elif defined(__x86_64__)
  __asm__ volatile("lfence" ::: "memory");
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

ATPOS_CLOCK_FUNCTION uint64_t AtposReadClockInOrder(AtposClock source) {
  AtposFence();
  uint64_t ticks = AtposReadClock(source);
  AtposFence();
  return ticks;
}

// An interrupt between the two readings would spoil the pair, so the tightest of a few is kept.
ATPOS_CLOCK_FUNCTION AtposInstant AtposReadInstant(AtposClock source) {
  AtposInstant best = {0, 0};
  uint64_t best_width = UINT64_MAX;
  for (int attempt = 0; attempt < 8; attempt++) {
    uint64_t before = AtposReadClockInOrder(source);
    uint64_t nanoseconds = AtposReadNanoseconds();
    uint64_t width = AtposReadClockInOrder(source) - before;
    if (width < best_width) {
      best_width = width;
      best.ticks = before + width / 2;
      best.nanoseconds = nanoseconds;
    }
  }
  return best;
}

// The clock's frequency, measured from `since` to now. Spins until a millisecond has gone by.
ATPOS_CLOCK_FUNCTION double AtposMeasureFrequency(AtposClock source, AtposInstant since) {
  const uint64_t shortest_nanoseconds = 1000000;
  if (source == ATPOS_CLOCK_MONOTONIC)
    return 1e9;
  AtposInstant now;
  do
    now = AtposReadInstant(source);
  while (now.nanoseconds - since.nanoseconds < shortest_nanoseconds);
  return 1e9 * (double)(now.ticks - since.ticks) / (double)(now.nanoseconds - since.nanoseconds);
}

ATPOS_CLOCK_FUNCTION void AtposStopwatchStart(AtposStopwatch *watch) {
  watch->last_start = AtposReadClockInOrder(watch->clock);
}

// Ends the interval that the last start began, and returns its ticks.
ATPOS_CLOCK_FUNCTION uint64_t AtposStopwatchStop(AtposStopwatch *watch) {
  watch->last_stop = AtposReadClockInOrder(watch->clock);
  watch->last_interval = watch->last_stop - watch->last_start;
  watch->sum += watch->last_interval;
  watch->count++;
  return watch->last_interval;
}

// Forgets the intervals and keeps the calibration.
ATPOS_CLOCK_FUNCTION void AtposStopwatchReset(AtposStopwatch *watch) {
  watch->last_start = watch->last_stop = watch->last_interval = watch->sum = watch->count = 0;
}

// Takes a millisecond, to measure the frequency and the overhead. A copy of a stopwatch is as good.
ATPOS_CLOCK_FUNCTION void AtposStopwatchInit(AtposStopwatch *watch) {
  watch->clock = AtposChooseClock();
  watch->ticks_per_second = AtposMeasureFrequency(watch->clock, AtposReadInstant(watch->clock));

  // Some counters move in steps as long as the overhead, so it is a mean: that of the best batch.
  watch->overhead = UINT64_MAX;
  for (int batch = 0; batch < 16; batch++) {
    AtposStopwatchReset(watch);
    while (watch->count < 64) {
      AtposStopwatchStart(watch);
      AtposStopwatchStop(watch);
    }
    if (watch->sum / watch->count < watch->overhead)
      watch->overhead = watch->sum / watch->count;
  }
  AtposStopwatchReset(watch);
}

// Converts any of the stopwatch's times, such as `sum` or `overhead`.
ATPOS_CLOCK_FUNCTION double AtposStopwatchSeconds(const AtposStopwatch *watch, uint64_t ticks) {
  return (double)ticks / watch->ticks_per_second;
}

#endif
