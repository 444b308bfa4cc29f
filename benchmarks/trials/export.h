// Measurements as JSON, in the one shape that summary.json and bench.json share.
#ifndef BENCHMARKS_TRIALS_EXPORT_H
#define BENCHMARKS_TRIALS_EXPORT_H

#include "benchmarks/trials/goals.h"
#include "profiles/support/json.h"

json_t *FactsJson(const GArray *facts);
json_t *TimingJson(const Timing *timing);
json_t *GoalsJson(const GArray *goals);

// Each size with its timings, and each linker's exponent, for the linkers that every size has.
json_t *SeriesJson(const GPtrArray *series);

// null for an untested difference.
json_t *DifferenceJson(Difference difference);

#endif
