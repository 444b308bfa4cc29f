// Made-up timings, for tests of what is concluded from them.
#ifndef TESTS_STUDY_TIMINGS_H
#define TESTS_STUDY_TIMINGS_H

#include "benchmarks/trials/trial.h"
#include "profiles/support/arrays.h"

// With no runs it has timed out.
static inline Timing *NewTiming(const char *name, const double *wall_seconds,
                                const double *cpu_seconds, int runs) {
  Timing timing = {.linker = g_memdup2(&(Linker){.name = name}, sizeof(Linker)),
                   .status = runs > 0 ? STATUS_MEASURED : STATUS_TIMED_OUT,
                   .runs = NEW_GARRAY(Run),
                   .time = EstimateMedian(wall_seconds, (size_t)runs),
                   .usage.cpu_seconds = EstimateMedian(cpu_seconds, (size_t)runs).median};
  for (int run = 0; run < runs; run++)
    g_array_append_vals(timing.runs, &(Run){.outcome.wall_seconds = wall_seconds[run]}, 1);
  return g_memdup2(&timing, sizeof timing);
}

#endif
