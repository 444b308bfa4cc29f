// Lab 3: five phases share one Lookup. The seed decides which of them calls it most, which gives it
// most work, and which waits as if for a disk.
//
//   callers SEED
#include "benchmarks/grade/callers_plan.h"
#include <stdio.h>
#include <unistd.h>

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

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s SEED\n", argv[0]);
    return 2;
  }
  CallersPlan plan = PlanCallers(argv[1]);
  Load(plan.phases[0]);
  Resolve(plan.phases[1]);
  Merge(plan.phases[2]);
  Relax(plan.phases[3]);
  Emit(plan.phases[4]);
  return 0;
}
