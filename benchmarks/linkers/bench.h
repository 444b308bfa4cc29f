// The benchmark: the back ends beside GNU ld and mold, on real programs and on growing ones.
#ifndef BENCHMARKS_LINKERS_BENCH_H
#define BENCHMARKS_LINKERS_BENCH_H

#include "benchmarks/linkers/workloads.h"
#include "benchmarks/trials/goals.h"

// What `atpos-prof growth --max-exponent` says of one back end on one series.
typedef struct {
  const char *linker;
  char *verdict; // "within", "unclear" or "over"; NULL if the command failed
  char *finding; // a sentence: the reason, or what went wrong
} Gate;

#define MOST_EXPONENT 1.5

// One workload's results.
typedef struct {
  const BenchWorkload *workload;
  const char *missing_packages; // why it was skipped, or NULL
  GPtrArray *trials;            // Trial *: one, or one for each size of a series; none if skipped
  GArray *gates;                // Gate
} BenchEntry;

typedef struct {
  char *command;
  Plan plan;
  GArray *facts;   // Fact
  GArray *entries; // BenchEntry
  GArray *goals;   // Goal
} Bench;

// How much a linker's time and memory grow from a series's middle size to ten times that.
typedef struct {
  double time; // NAN unless it was measured at both
  double memory;
} Growth;

// A series takes this many steps from its middle size to its largest.
enum { SIZES_IN_SPAN = 2 };

const Trial *MiddleTrial(const BenchEntry *entry);
const Trial *LargestTrial(const BenchEntry *entry);
Growth MeasureGrowth(const BenchEntry *entry, const char *linker);

// Whether the back end has a goal for its growth on this workload.
bool HasGrowthGoal(const BenchEntry *entry, const char *linker);

// Fills the entry's gates, one for each such back end. `folder` holds the workloads.
void RunGates(BenchEntry *entry, const char *folder);

// What a trial's times are divided by: mold's, or without it the last that was measured, or NULL.
const Timing *ReferenceOf(const Trial *trial);

// An array of Goal, for those linkers and workloads that took part.
GArray *ListGoals(const Bench *bench);

// The parts of the text report.
void AppendSetting(GString *out, const Bench *bench);
void AppendEntry(GString *out, const BenchEntry *entry);
void AppendGoals(GString *out, const Bench *bench);

GString *WriteBenchJson(const Bench *bench);
GString *WriteBenchCsv(const Bench *bench);

#endif
