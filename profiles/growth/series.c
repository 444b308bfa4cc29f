// Adds up runs, and turns samples into times.
#include "profiles/growth/series.h"

#include <math.h>

#include "profiles/record/debug_info.h"
#include "profiles/record/resolver.h"
#include "profiles/support/arrays.h"

// What a run's noise is taken to be until runs can be compared.
#define USUAL_NOISE 0.1

// Ticks do not fall quite at random within a run, so shares are off by about this many samples a
// run, however often it is repeated.
#define TICK_BIAS 0.5

Series *NewSeries(const double *sizes, size_t count) {
  Series *series = NEW_ZEROED(Series, 1);
  series->size_count = count;
  memcpy(series->sizes, sizes, count * sizeof *sizes);
  series->tree = NewProfile("sample");
  series->costs = NEW_GARRAY(Costs);
  series->instructions = NewCallGraph();
  return series;
}

void FreeSeries(Series *series) {
  FreeProfile(series->tree);
  g_array_unref(series->costs);
  g_hash_table_unref(series->instructions);
  g_free(series->uncounted);
  g_free(series);
}

void AddBySize(BySize *sum, const BySize *term) {
  for (size_t size = 0; size < MOST_SIZES; size++)
    sum->at[size] += term->at[size];
}

double SumOfSizes(const BySize *figures) {
  double sum = 0;
  for (size_t size = 0; size < MOST_SIZES; size++)
    sum += figures->at[size];
  return sum;
}

static guint HashLink(const void *key) {
  const CallLink *link = key;
  return link->caller * 65599 + link->callee;
}

static gboolean AreSameLink(const void *left, const void *right) {
  return memcmp(left, right, offsetof(CallLink, cost)) == 0;
}

GHashTable *NewCallGraph(void) {
  return g_hash_table_new_full(HashLink, AreSameLink, g_free, NULL);
}

static void AddToLink(GHashTable *graph, FunctionId caller, FunctionId callee, const BySize *cost) {
  CallLink link = {caller, callee, *cost};
  CallLink *known = g_hash_table_lookup(graph, &link);
  if (known != NULL)
    AddBySize(&known->cost, cost);
  else if (caller != callee)
    g_hash_table_add(graph, g_memdup2(&link, sizeof link));
}

void AddAlongPath(GHashTable *graph, const Profile *tree, PathId path, const BySize *cost,
                  bool is_own) {
  const CallPath *step = PathAt(tree, path);
  if (is_own)
    AddToLink(graph, NO_FUNCTION, step->function, cost);
  for (; step->parent != NO_PATH; step = PathAt(tree, step->parent))
    AddToLink(graph, PathAt(tree, step->parent)->function, step->function, cost);
}

static PathId Extend(Series *series, PathId parent, const Function *function, bool is_inlined) {
  PathId path =
      InternPath(series->tree, parent, FunctionOfKey(series->tree, function->symbol, function));
  PathAt(series->tree, path)->is_inlined |= is_inlined;
  g_array_set_size(series->costs, series->tree->paths->len);
  return path;
}

void AddRun(Series *series, size_t size, const Profile *profile) {
  series->runs.at[size]++;
  series->cpu_seconds.at[size] += profile->cpu_seconds;
  series->cpu_squares.at[size] += pow(profile->cpu_seconds, 2);
  series->wall_seconds.at[size] += profile->wall_seconds;
  double rate = profile->total_seconds > 0 ? (double)profile->samples / profile->total_seconds : 0;
  g_autofree PathId *ids = NEW_ZEROED(PathId, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    ids[id] = Extend(series, path->parent == NO_PATH ? NO_PATH : ids[path->parent],
                     FunctionAt(profile, path->function), path->is_inlined);

    // fmax takes an unknown time for none.
    double seconds = fmax(path->self_seconds - fmax(path->blocked_seconds, 0), 0);
    Costs *costs = CostsAt(series, ids[id]);
    costs->samples.at[size] += seconds * rate;
    costs->kernel_samples.at[size] += fmax(path->system_seconds, 0) * rate;
    costs->calls.at[size] += path->calls != UNKNOWN_COUNT ? (double)path->calls : 0;
    series->samples.at[size] += seconds * rate;
    series->sampled_seconds.at[size] += seconds;
  }
}

// valgrind's own names know nothing of inlining, so an address is named as a sample's would be.
static PathId PathOfAddress(Series *series, Resolver *resolver, ObjectFile *file,
                            uint64_t address) {
  const GArray *codes = LinesAtAddress(file, address);
  PathId path = NO_PATH;
  FOR_EACH (CodeLine, code, codes) {
    if (code->is_helper)
      continue;
    FunctionId id = code->symbol != NULL ? FunctionOfSymbol(resolver, file, code->symbol)
                                         : FunctionOfUnnamedCode(resolver, file);
    path = Extend(series, path, FunctionAt(resolver->profile, id), code->is_inlined);
  }
  return path;
}

// The cache asks the disk whether a file has changed, which is too slow to do for each site.
static ObjectFile *FindFile(GHashTable *files, GHashTable *cache, const char *path) {
  if (!g_hash_table_contains(files, path))
    g_hash_table_insert(files, (char *)path, CachedObjectFile(cache, path));
  return g_hash_table_lookup(files, path);
}

static FunctionId OutermostFunction(const Profile *tree, PathId path) {
  while (PathAt(tree, path)->parent != NO_PATH)
    path = PathAt(tree, path)->parent;
  return PathAt(tree, path)->function;
}

void AddCountedRun(Series *series, const Counts *counts, GHashTable *object_files) {
  size_t size = series->counted_sizes++;
  g_autoptr(Profile) names = NewProfile("sample");
  g_auto(Resolver) resolver = NewResolver(names, object_files, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  FOR_EACH (CountedSite, site, counts->sites) {
    PathId path = PathOfAddress(series, &resolver, FindFile(files, object_files, site->object),
                                site->address);
    BySize cost = {0};
    cost.at[size] = site->instructions;
    if (site->callee_object != NULL) {
      ObjectFile *file = FindFile(files, object_files, site->callee_object);
      FunctionId callee = OutermostFunction(
          series->tree, PathOfAddress(series, &resolver, file, site->callee_address));
      if (callee == OutermostFunction(series->tree, path))
        continue; // a jump that valgrind took for a call
      path = Extend(series, path, FunctionAt(series->tree, callee), false);
    }
    AddAlongPath(series->instructions, series->tree, path, &cost, site->callee_object == NULL);
  }
}

// The CPU time of a run that no sample sees, whatever the size: that of starting and ending. The
// least gap is taken. Too little makes exponents a little low, but too much would raise alarms.
static double MeasureOverhead(const Series *series) {
  double least_gap = INFINITY;
  for (size_t size = 0; size < series->size_count; size++) {
    double gap = series->cpu_seconds.at[size] - series->sampled_seconds.at[size];
    least_gap = fmin(least_gap, gap / series->runs.at[size]);
  }
  return fmax(least_gap, 0);
}

// The kernel measures the run's time exactly, and the samples only share it out. So the noise of
// sampling shrinks with the share that is left to other functions.
GrowthPoint MeasureTime(const Series *series, const BySize *samples, size_t size) {
  const double clock_step = 1e-6;
  double runs = series->runs.at[size];
  double mean = fmax(series->cpu_seconds.at[size] / runs, clock_step);
  double scatter = fmax(series->cpu_squares.at[size] / (mean * mean) - runs, 0);
  double noise = sqrt(scatter + USUAL_NOISE * USUAL_NOISE) / runs;
  if (samples == NULL)
    return (GrowthPoint){series->sizes[size], mean, 0, noise};
  double all = series->samples.at[size];
  double least_seen = all < FEWEST_SAMPLES ? mean / 2 : 0; // the gap may be chance
  double sample_cost = fmax(mean - MeasureOverhead(series), least_seen) / fmax(all, 1);
  double others = (all - samples->at[size] + 1) / (all + 1);
  return (GrowthPoint){series->sizes[size], sample_cost * samples->at[size], sample_cost * others,
                       hypot(noise, others * TICK_BIAS / fmax(all / runs, 1))};
}

GrowthFit FitTimes(const Series *series, const BySize *samples) {
  GrowthPoint points[MOST_SIZES];
  for (size_t size = 0; size < series->size_count; size++)
    points[size] = MeasureTime(series, samples, size);
  return FitGrowth(points, series->size_count);
}

GrowthFit FitCounts(const Series *series, const BySize *counts, size_t size_count) {
  GrowthPoint points[MOST_SIZES];
  for (size_t size = 0; size < size_count; size++)
    points[size] = (GrowthPoint){.size = series->sizes[size], .cost = counts->at[size]};
  return FitGrowth(points, size_count);
}
