// Lab 2: times a loop with the cycle counter, first to see what measuring costs, and then to see
// when a difference is noise.
//
//   loop SEED [PERCENT]   how much less work the second version does; 0 unless given
#include "benchmarks/course/seed.h"
#include <atpos/stopwatch.h>
#include <stdio.h>

enum { STEPS = 100000, ROUNDS = 11 };

static AtposStopwatch watch;
static volatile uint64_t value = 1;

// Each step needs the result of the one before, so the processor cannot overlap them.
static void Step(void) {
  value = value * value + 12345;
}

static double TimeWhole(long steps) {
  AtposStopwatchStart(&watch);
  for (long step = 0; step < steps; step++)
    Step();
  return (double)AtposStopwatchStop(&watch);
}

static double TimeEach(long steps) {
  AtposStopwatchReset(&watch);
  for (long step = 0; step < steps; step++) {
    AtposStopwatchStart(&watch);
    Step();
    AtposStopwatchStop(&watch);
  }
  return (double)watch.sum;
}

// The machine can delay a run, but never hurry it.
static double BestPerStep(double (*measure)(long steps)) {
  double best = measure(STEPS);
  for (int round = 1; round < ROUNDS; round++) {
    double ticks = measure(STEPS);
    best = ticks < best ? ticks : best;
  }
  return best / STEPS;
}

// The two take turns to go first, so that neither always runs on a warmer processor.
static void Race(long percent) {
  const long steps[] = {STEPS, STEPS - STEPS * percent / 100};
  int wins = 0;
  printf("\nround      old      new   (ticks; new does %ld%% less work)\n", percent);
  for (int round = 1; round <= ROUNDS; round++) {
    double ticks[2];
    for (int turn = round; turn < round + 2; turn++)
      ticks[turn % 2] = TimeWhole(steps[turn % 2]);
    wins += ticks[1] < ticks[0];
    printf("%5d %8.0f %8.0f  %+6.2f%%\n", round, ticks[0], ticks[1],
           100 * (ticks[1] / ticks[0] - 1));
  }
  printf("new wins %d of %d rounds\n", wins, ROUNDS);
}

int main(int argc, char **argv) {
  char *rest = "";
  long percent = argc > 2 ? strtol(argv[2], &rest, 10) : 0;
  if (argc < 2 || argc > 3 || *rest != '\0' || percent < 0 || percent > 99) {
    fprintf(stderr, "usage: %s SEED [PERCENT], a whole number from 0 to 99\n", argv[0]);
    return 2;
  }
  AtposStopwatchInit(&watch);
  printf("clock: %s, %.0f MHz\n",
         watch.clock == ATPOS_CLOCK_COUNTER ? "cycle counter" : "monotonic",
         watch.ticks_per_second / 1e6);
  printf("an interval around nothing: %6.2f ticks\n", (double)watch.overhead);
  double whole = BestPerStep(TimeWhole);
  double each = BestPerStep(TimeEach);
  printf("a step, timed as a whole:   %6.2f ticks\n", whole);
  printf("a step, each timed itself:  %6.2f ticks\n", each);
  Race(percent);

  char readings[64];
  snprintf(readings, sizeof readings, "%.2f/%.2f", whole, each);
  printf("\nreceipt: %s/%u\n", readings, Sign(argv[1], readings));
  return 0;
}
