// What a lab can count. All counts are valgrind's, so a busy machine gives the same as an idle one.
#ifndef BENCHMARKS_COURSE_MEASURES_H
#define BENCHMARKS_COURSE_MEASURES_H

#include "profiles/record/counter.h"

#define MEASURE_NAMES "instructions, misses, wrong_branches, allocations or system_calls"

typedef struct {
  const char *name;
  const char *words; // that follow a count
  Counting counting;
  ptrdiff_t event; // its offset in Events; negative for allocations
} Measure;

const Measure *FindMeasure(const char *name); // or NULL

// Leaves out the source files that have `outside` in their paths, unless that is NULL.
double PickCount(const Measure *measure, const Counts *counts, const char *outside);

#endif
