// All the runs of one command at growing sizes, added up in one tree of call paths. Functions of
// one name count as one, because each size may have a program of its own.
#ifndef PROFILES_GROWTH_SERIES_H
#define PROFILES_GROWTH_SERIES_H

#include "profiles/growth/fit.h"
#include "profiles/record/counter.h"

enum { LEAST_SIZES = 3, MOST_SIZES = 16 };
enum { FEWEST_SAMPLES = 10 }; // that say anything of a time

typedef struct {
  double at[MOST_SIZES];
} BySize;

// What happened in a path's own function, summed over the runs.
typedef struct {
  BySize samples;        // on the CPU
  BySize kernel_samples; // the kernel's part of those
  BySize calls;
} Costs;

// What a function costs when one caller calls it, or has it inlined, with all that it calls in
// turn. A link without a caller holds the function's own cost instead.
typedef struct {
  FunctionId caller, callee;
  BySize cost;
} CallLink;

typedef struct {
  size_t size_count;
  size_t counted_sizes;     // how many have their instructions, from the smallest on
  char *uncounted;          // why the others have none, or NULL
  bool is_cut_short;        // whether the budget ended the runs
  double sizes[MOST_SIZES]; // ascending
  BySize runs, samples;
  BySize cpu_seconds, cpu_squares, wall_seconds;
  BySize sampled_seconds; // what the samples stand for: about cpu_seconds, less what they missed
  double elapsed_seconds; // by the clock on the wall, for everything

  Profile *tree;            // its functions, paths, facts and warnings; it holds no figures
  GArray *costs;            // Costs, by PathId
  GHashTable *instructions; // a set of CallLink, as valgrind keeps no stacks
} Series;

Series *NewSeries(const double *sizes, size_t count);
void FreeSeries(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, FreeSeries)

// Adds a run of sizes[size].
void AddRun(Series *series, size_t size, const Profile *profile);

// Adds the sites of the first size that has none yet. `object_files` is a resolver's cache.
void AddCountedRun(Series *series, const Counts *counts, GHashTable *object_files);

// A set of CallLink. AddAlongPath adds to the link of each call on a path, and with `is_own` to the
// own cost of its last function.
GHashTable *NewCallGraph(void);
void AddAlongPath(GHashTable *graph, const Profile *tree, PathId path, const BySize *cost,
                  bool is_own);

// The CPU time of one run that some samples stand for, or all of it if `samples` is NULL.
GrowthPoint MeasureTime(const Series *series, const BySize *samples, size_t size);
GrowthFit FitTimes(const Series *series, const BySize *samples);
GrowthFit FitCounts(const Series *series, const BySize *counts, size_t size_count);

void AddBySize(BySize *sum, const BySize *term);
double SumOfSizes(const BySize *figures);

static inline Costs *CostsAt(const Series *series, PathId path) {
  return &g_array_index(series->costs, Costs, path);
}

static inline size_t LargestIndex(const Series *series) {
  return series->size_count - 1;
}

static inline double LargestSize(const Series *series) {
  return series->sizes[LargestIndex(series)];
}

#endif
