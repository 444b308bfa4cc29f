// What the program of lab 3 does for a seed. The program follows it, and the grader reads it.
#ifndef BENCHMARKS_GRADE_CALLERS_PLAN_H
#define BENCHMARKS_GRADE_CALLERS_PLAN_H

#include "benchmarks/grade/seed.h"

enum { PHASE_COUNT = 5 };

typedef struct {
  uint32_t lookups;
  uint32_t steps; // of each lookup
  uint32_t blocked_milliseconds;
} Phase;

typedef struct {
  Phase phases[PHASE_COUNT];
  uint32_t busiest; // these three are different phases
  uint32_t costliest;
  uint32_t blocked;
} CallersPlan;

ATPOS_HELPER CallersPlan PlanCallers(const char *seed) {
  Dice dice = DiceOf(seed);
  CallersPlan plan = {0};
  for (uint32_t at = 0; at < PHASE_COUNT; at++)
    plan.phases[at] = (Phase){Roll(&dice, 10000, 90000), 8, 0};

  // PHASE_COUNT is prime, so steps of any one length meet no phase twice.
  uint32_t stride = Roll(&dice, 1, PHASE_COUNT - 1);
  plan.busiest = Roll(&dice, 0, PHASE_COUNT - 1);
  plan.costliest = (plan.busiest + stride) % PHASE_COUNT;
  plan.blocked = (plan.costliest + stride) % PHASE_COUNT;
  plan.phases[plan.busiest].lookups = Roll(&dice, 400000, 990000);
  plan.phases[plan.costliest] = (Phase){Roll(&dice, 4000, 6000), 350000, 0};
  plan.phases[plan.blocked].blocked_milliseconds = Roll(&dice, 200, 900);
  return plan;
}

#endif
