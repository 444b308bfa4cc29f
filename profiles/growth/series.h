// All the runs of one command at growing sizes, added up in one tree of call paths.
//
// Runs come in rounds, and a round runs every size. A slow spell of the machine thus hits all sizes
// alike, and bends no curve. Functions of one name count as one, because each size may have a
// program of its own.
#ifndef PROFILES_GROWTH_SERIES_H
#define PROFILES_GROWTH_SERIES_H

#include "profiles/analysis/profile.h"
#include "profiles/growth/fit.h"

enum { LEAST_SIZES = 3, MOST_SIZES = 16 };

// A count for each size, summed over its runs.
typedef struct {
  double at[MOST_SIZES];
} Counts;

typedef struct {
  Counts samples; // in the path's own function, on the CPU
  Counts calls;
} PathCounts;

typedef struct {
  Counts runs;
  Counts cpu_seconds;
} Round;

typedef struct {
  size_t size_count;
  double sizes[MOST_SIZES]; // ascending
  Counts runs;
  Counts samples;
  Counts cpu_seconds;
  Counts wall_seconds;
  Counts peak_bytes;
  Counts sampled_seconds; // what the samples stand for: about cpu_seconds, less what they missed
  GArray *rounds;         // Round
  bool has_calls;
  double elapsed_seconds; // by the clock on the wall, for everything

  Profile *tree;            // its functions, paths, facts and warnings; it holds no figures
  GArray *counts;           // PathCounts, by PathId
  GHashTable *function_ids; // by symbol
} Series;

Series *NewSeries(const double *sizes, size_t count);
void FreeSeries(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, FreeSeries)

void StartRound(Series *series);

// Adds a run of sizes[size] to the round.
void AddRun(Series *series, size_t size, const Profile *profile, uint64_t peak_bytes);

// The CPU time of one run at each size. All rounds must be complete.
void MeasureRuns(const Series *series, GrowthPoint points[MOST_SIZES]);

// The CPU time of a run that no sample sees, whatever the size: that of starting and ending.
double MeasureOverhead(const Series *series);

// How much more memory a run of the largest size takes than one of the smallest.
double MeasureGainedBytes(const Series *series);

void AddCountsTo(Counts *sum, const Counts *counts);
double SumOfCounts(const Counts *counts);

static inline size_t LargestIndex(const Series *series) {
  return series->size_count - 1;
}

static inline double LargestSize(const Series *series) {
  return series->sizes[LargestIndex(series)];
}

#endif
