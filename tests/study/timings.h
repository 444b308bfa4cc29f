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
                   .seconds = g_array_append_vals(NEW_GARRAY(double), wall_seconds, (guint)runs),
                   .time = EstimateMedian(wall_seconds, (size_t)runs),
                   .usage.cpu_seconds = EstimateMedian(cpu_seconds, (size_t)runs).median};
  return g_memdup2(&timing, sizeof timing);
}

#endif
