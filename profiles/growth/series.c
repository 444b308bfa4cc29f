// Adds up runs, and works out how noisy they were.
#include "profiles/growth/series.h"

#include <math.h>

#include "profiles/analysis/student.h"
#include "profiles/support/arrays.h"

// What a round's noise is taken to be until rounds can be compared.
#define USUAL_NOISE 0.1

Series *NewSeries(const double *sizes, size_t count) {
  Series *series = NEW_ZEROED(Series, 1);
  series->size_count = count;
  memcpy(series->sizes, sizes, count * sizeof *sizes);
  series->rounds = NEW_GARRAY(Round);
  series->tree = NewProfile("sample");
  series->counts = NEW_GARRAY(PathCounts);
  series->function_ids = g_hash_table_new(g_str_hash, g_str_equal);
  return series;
}

void FreeSeries(Series *series) {
  g_array_unref(series->rounds);
  FreeProfile(series->tree);
  g_array_unref(series->counts);
  g_hash_table_unref(series->function_ids);
  g_free(series);
}

void AddCountsTo(Counts *sum, const Counts *counts) {
  for (size_t size = 0; size < MOST_SIZES; size++)
    sum->at[size] += counts->at[size];
}

double SumOfCounts(const Counts *counts) {
  double sum = 0;
  for (size_t size = 0; size < MOST_SIZES; size++)
    sum += counts->at[size];
  return sum;
}

void StartRound(Series *series) {
  g_array_set_size(series->rounds, series->rounds->len + 1);
}

static FunctionId InternFunction(Series *series, const Function *function) {
  void *known;
  if (g_hash_table_lookup_extended(series->function_ids, function->symbol, NULL, &known))
    return GPOINTER_TO_UINT(known);
  FunctionId id = AddFunction(series->tree, function->symbol, function->module, function->line);
  Function *copy = FunctionAt(series->tree, id);
  copy->object = g_strdup(function->object);
  g_hash_table_insert(series->function_ids, copy->symbol, GUINT_TO_POINTER(id));
  return id;
}

// Returns the time on the CPU that the samples stand for.
static double AddPaths(Series *series, size_t size, const Profile *profile) {
  double rate = profile->total_seconds > 0 ? (double)profile->samples / profile->total_seconds : 0;
  double sampled_seconds = 0;
  g_autofree PathId *ids = NEW_ZEROED(PathId, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    ids[id] = InternPath(series->tree, path->parent == NO_PATH ? NO_PATH : ids[path->parent],
                         InternFunction(series, FunctionAt(profile, path->function)));
    PathAt(series->tree, ids[id])->is_inlined |= path->is_inlined;
    g_array_set_size(series->counts, series->tree->paths->len);
    PathCounts *counts = &g_array_index(series->counts, PathCounts, ids[id]);

    // fmax takes an unknown time for none.
    double seconds = fmax(path->self_seconds - fmax(path->blocked_seconds, 0), 0);
    counts->samples.at[size] += seconds * rate;
    series->samples.at[size] += seconds * rate;
    sampled_seconds += seconds;
    if (path->calls != UNKNOWN_COUNT) {
      counts->calls.at[size] += (double)path->calls;
      series->has_calls = true;
    }
  }
  return sampled_seconds;
}

void AddRun(Series *series, size_t size, const Profile *profile, uint64_t peak_bytes) {
  Round *round = &g_array_index(series->rounds, Round, series->rounds->len - 1);
  round->runs.at[size]++;
  round->cpu_seconds.at[size] += profile->cpu_seconds;
  series->runs.at[size]++;
  series->peak_bytes.at[size] += (double)peak_bytes;
  series->cpu_seconds.at[size] += profile->cpu_seconds;
  series->wall_seconds.at[size] += profile->wall_seconds;
  series->sampled_seconds.at[size] += AddPaths(series, size, profile);
}

static double MeanSeconds(const Round *round, size_t size) {
  const double clock_step = 1e-6;
  return fmax(round->cpu_seconds.at[size] / round->runs.at[size], clock_step);
}

// The standard error of one size's mean, as a fraction of it. A round that is slow at every size is
// no noise here, so this is the scatter that is left once each round's own speed is taken out.
static double MeasureNoise(const Series *series, const GrowthPoint *means) {
  double sizes = (double)series->size_count;
  double squares = USUAL_NOISE * USUAL_NOISE;
  FOR_EACH (Round, round, series->rounds) {
    double slowness = 0;
    for (size_t size = 0; size < series->size_count; size++)
      slowness += log(MeanSeconds(round, size) / means[size].cost) / sizes;
    for (size_t size = 0; size < series->size_count; size++)
      squares += pow(log(MeanSeconds(round, size) / means[size].cost) - slowness, 2);
  }
  double degrees = 1 + (series->rounds->len - 1) * (sizes - 1);

  // A scatter that is seen in few rounds may well be too small.
  double allowance = StudentQuantile(0.95, degrees + 2) / StudentQuantile(0.95, INFINITY);
  return allowance * sqrt(squares / degrees / series->rounds->len);
}

void MeasureRuns(const Series *series, GrowthPoint points[MOST_SIZES]) {
  for (size_t size = 0; size < series->size_count; size++) {
    double logs = 0;
    FOR_EACH (Round, round, series->rounds)
      logs += log(MeanSeconds(round, size));
    points[size] = (GrowthPoint){series->sizes[size], exp(logs / series->rounds->len), 0, 0};
  }
  double noise = MeasureNoise(series, points);
  for (size_t size = 0; size < series->size_count; size++)
    points[size].noise = noise;
}

// The least gap is taken. Too little makes exponents a little low, but too much would raise alarms.
double MeasureOverhead(const Series *series) {
  double least_gap = INFINITY;
  for (size_t size = 0; size < series->size_count; size++) {
    double gap = series->cpu_seconds.at[size] - series->sampled_seconds.at[size];
    least_gap = fmin(least_gap, gap / series->runs.at[size]);
  }
  return fmax(least_gap, 0);
}

double MeasureGainedBytes(const Series *series) {
  size_t largest = LargestIndex(series);
  return series->peak_bytes.at[largest] / series->runs.at[largest] -
         series->peak_bytes.at[0] / series->runs.at[0];
}
