// What the benchmark links: twelve programs, and five series of programs that grow.
//
// Each is built in a folder of its own, where link.rsp holds its link line for use by hand.
// Objects that are up to date are not compiled again.
#ifndef BENCHMARKS_LINKERS_WORKLOADS_H
#define BENCHMARKS_LINKERS_WORKLOADS_H

#include "benchmarks/trials/link.h"

typedef struct Recipe Recipe;

typedef struct BenchWorkload {
  const char *name;
  const char *summary;
  double size;      // at --scale 1: a scale or a number of units; 0 for a real program
  const char *unit; // such as "calls", or NULL
  bool is_series;   // linked at sizes around `size`
  bool (*build)(const struct BenchWorkload *workload, const char *folder, double size, Link *link,
                GError **error);
  const Recipe *recipe; // NULL if it needs no compiler
} BenchWorkload;

enum { BENCH_WORKLOAD_COUNT = 17 };
extern const BenchWorkload bench_workloads[BENCH_WORKLOAD_COUNT];

// The Debian packages to install before it can be built, or NULL if it can be.
const char *MissingPackages(const BenchWorkload *workload);

// Builds it under `parent`, which is an absolute path.
bool BuildWorkload(const BenchWorkload *workload, const char *parent, double size, Link *link,
                   GError **error);

#endif
