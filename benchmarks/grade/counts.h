// Links a workload, plainly or under valgrind, which counts every instruction that is executed.
//
// A count is the same on a busy machine as on an idle one, and needs neither root nor hardware
// counters. It is blind to cache misses, so it understates what naive's scans cost.
#ifndef BENCHMARKS_GRADE_COUNTS_H
#define BENCHMARKS_GRADE_COUNTS_H

#include "benchmarks/grade/build.h"
#include "benchmarks/measure/link.h"

typedef struct {
  double total;
  GHashTable *functions; // from name to a double: its own instructions, without its callees'
} Counts;

// Returns the SHA-256 of the linked program, or NULL with an error as RunCapped gives it. With
// `counts`, the link runs under valgrind; pass them to ClearCounts either way.
char *RunEntrant(Entrant *entrant, const Link *link, Counts *counts, GError **error);

// "CutRange 57%, JoinSections 8%, ...". The caller frees it.
char *NameHottest(const Counts *counts);

void ClearCounts(Counts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, ClearCounts)

#endif
