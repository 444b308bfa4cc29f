#include "benchmarks/course/measures.h"

static const Measure measures[] = {
    {"instructions", "instructions", {0}, offsetof(Events, instructions)},
    {"misses", "misses of the cache", {.simulates = true}, offsetof(Events, last_level_misses)},
    {"wrong_branches", "wrong branches", {.simulates = true}, offsetof(Events, wrong_branches)},
    {"allocations", "allocations", {.follows_calls = true}, -1},
    {"system_calls", "system calls", {.counts_system_calls = true}, offsetof(Events, system_calls)},
};

const Measure *FindMeasure(const char *name) {
  for (size_t at = 0; at < G_N_ELEMENTS(measures); at++)
    if (g_ascii_strcasecmp(measures[at].name, name) == 0)
      return &measures[at];
  return NULL;
}

// `new`, strdup and the like end in one of these.
static bool IsAllocator(const CountedFunction *function) {
  return g_strv_contains(
      WORDS("malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign", "valloc"),
      function->symbol);
}

// One allocator may call another, as realloc does malloc. That is still one allocation.
static double CountAllocations(const Counts *counts) {
  double count = 0;
  GHashTableIter functions, callees;
  g_hash_table_iter_init(&functions, counts->functions);
  for (void *function; g_hash_table_iter_next(&functions, NULL, &function);) {
    g_hash_table_iter_init(&callees, ((CountedFunction *)function)->callees);
    for (void *callee, *call; g_hash_table_iter_next(&callees, &callee, &call);)
      if (IsAllocator(callee) && !IsAllocator(function))
        count += (double)((CountedCall *)call)->calls;
  }
  return count;
}

double PickCount(const Measure *measure, const Counts *counts, const char *outside) {
  if (measure->event < 0)
    return CountAllocations(counts);
  double count = G_STRUCT_MEMBER(double, &counts->total, measure->event);
  GHashTableIter files;
  g_hash_table_iter_init(&files, counts->files);
  for (void *path, *events; outside != NULL && g_hash_table_iter_next(&files, &path, &events);)
    if (strstr(path, outside) != NULL)
      count -= G_STRUCT_MEMBER(double, events, measure->event);
  return count;
}
