// Lab 3: five phases share one Lookup. The seed decides what each of them does.
//
//   callers SEED
#include "benchmarks/course/seed.h"
#include <stdio.h>
#include <unistd.h>

enum { PHASE_COUNT = 5 };

typedef struct {
  uint32_t lookups;
  uint32_t steps; // of each lookup
  uint32_t blocked_milliseconds;
} Phase;

static volatile uint32_t sum;

ATPOS_NAMED static void Lookup(uint32_t steps) {
  for (uint32_t step = 0; step < steps; step++)
    sum = sum * 31 + step;
}

ATPOS_HELPER void Work(Phase phase) {
  for (uint32_t done = 0; done < phase.lookups; done++)
    Lookup(phase.steps);
  if (phase.blocked_milliseconds > 0)
    usleep(phase.blocked_milliseconds * 1000);
}

ATPOS_NAMED static void Load(Phase phase) {
  Work(phase);
}

ATPOS_NAMED static void Resolve(Phase phase) {
  Work(phase);
}

ATPOS_NAMED static void Merge(Phase phase) {
  Work(phase);
}

ATPOS_NAMED static void Relax(Phase phase) {
  Work(phase);
}

ATPOS_NAMED static void Emit(Phase phase) {
  Work(phase);
}

// PHASE_COUNT is prime, so strides of any one length meet no phase twice.
ATPOS_HELPER void DrawPhases(const char *seed, Phase *phases) {
  Dice dice = DiceOf(seed);
  for (uint32_t at = 0; at < PHASE_COUNT; at++)
    phases[at] = (Phase){Roll(&dice, 10000, 90000), 8, 0};
  uint32_t stride = Roll(&dice, 1, PHASE_COUNT - 1);
  uint32_t at = Roll(&dice, 0, PHASE_COUNT - 1);
  phases[at].lookups = Roll(&dice, 400000, 990000);
  phases[(at + stride) % PHASE_COUNT] = (Phase){Roll(&dice, 4000, 6000), 350000, 0};
  phases[(at + 2 * stride) % PHASE_COUNT].blocked_milliseconds = Roll(&dice, 200, 900);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s SEED\n", argv[0]);
    return 2;
  }
  Phase phases[PHASE_COUNT];
  DrawPhases(argv[1], phases);
  Load(phases[0]);
  Resolve(phases[1]);
  Merge(phases[2]);
  Relax(phases[3]);
  Emit(phases[4]);
  return 0;
}
