// The ratios that the benchmark is there to show, and the goals for them.
#include <math.h>

#include "benchmarks/linkers/bench.h"
#include "profiles/support/arrays.h"

#define TIME_BESIDE_MOLD 0.5
#define TIME_BESIDE_MOLD_ON_REAL_PROGRAMS 0.4
#define MEMORY_BESIDE_MOLD 1.0
#define CODE_BESIDE_MOLD 1.01
#define CODE_BESIDE_GNU_LD 1.005
#define CHAIN_TIME_BESIDE_TREE 1.0
#define MEMORY_GROWTH 11

// How much a back end's time may grow over the tenfold step of a series.
static const struct {
  const char *back_end;
  const char *series;
  double time_growth;
} growth_goals[] = {
    {"hash", "scales", 15},          {"tree", "scales", 20}, {"btree", "scales", 15},
    {"flat", "scales", 13},          {"hash", "calls", 15},  {"tree", "calls", 20},
    {"btree", "calls", 15},          {"flat", "calls", 13},  {"flat", "chain", 15},
    {"flat", "chain-backwards", 15},
};

// On the generated workload at scale 1.
static const struct {
  const char *back_end;
  const char *over;
  double speed_up;
} speed_up_goals[] = {{"hash", "naive", 200},
                      {"tree", "naive", 150},
                      {"btree", "hash", 1.3},
                      {"btree", "tree", 2},
                      {"flat", "naive", 1000}};

const Trial *LargestTrial(const BenchEntry *entry) {
  return TrialAt(entry->trials, entry->trials->len - 1);
}

const Trial *MiddleTrial(const BenchEntry *entry) {
  return TrialAt(entry->trials, entry->trials->len - 1 - SIZES_IN_SPAN);
}

Growth MeasureGrowth(const BenchEntry *entry, const char *linker) {
  const Timing *middle = FindMeasured(MiddleTrial(entry), linker);
  const Timing *largest = FindMeasured(LargestTrial(entry), linker);
  if (middle == NULL || largest == NULL)
    return (Growth){NAN, NAN};
  return (Growth){largest->time.median / middle->time.median,
                  (double)largest->peak_bytes / (double)middle->peak_bytes};
}

const Timing *ReferenceOf(const Trial *trial) {
  const Timing *last = NULL;
  FOR_EACH (Timing, timing, trial->timings)
    if (timing->status == STATUS_MEASURED)
      last = timing;
  const Timing *mold = FindMeasured(trial, "mold");
  return mold != NULL ? mold : last;
}

static void AddSpeedUpGoals(GArray *goals, const Trial *trial) {
  for (size_t i = 0; i < G_N_ELEMENTS(speed_up_goals); i++) {
    const Timing *slow = FindTiming(trial, speed_up_goals[i].over);
    const Timing *fast = FindTiming(trial, speed_up_goals[i].back_end);
    if (slow != NULL && fast != NULL)
      AddGoal(goals, CompareTimings(slow, fast).ratio, AT_LEAST(speed_up_goals[i].speed_up),
              "%s: speed-up over %s", fast->linker->name, slow->linker->name);
  }
}

static double ByteRatio(const Timing *timing, uint64_t bytes, uint64_t peer_bytes) {
  return timing->status == STATUS_MEASURED ? (double)bytes / (double)peer_bytes : NAN;
}

static void AddPeerGoals(GArray *goals, const char *name, const Trial *trial, double most_time) {
  const Timing *flat = FindTiming(trial, "flat");
  const Timing *mold = FindMeasured(trial, "mold");
  const Timing *gnu = FindMeasured(trial, "gnu-ld");
  if (flat != NULL && mold != NULL) {
    AddGoal(goals, CompareTimings(flat, mold).ratio, AT_MOST(most_time),
            "%s: flat's time over mold's", name);
    AddGoal(goals, ByteRatio(flat, flat->peak_bytes, mold->peak_bytes), AT_MOST(MEMORY_BESIDE_MOLD),
            "%s: flat's memory over mold's", name);
    AddGoal(goals, ByteRatio(flat, flat->code_bytes, mold->code_bytes), AT_MOST(CODE_BESIDE_MOLD),
            "%s: flat's code over mold's", name);
  }
  if (flat != NULL && gnu != NULL)
    AddGoal(goals, ByteRatio(flat, flat->code_bytes, gnu->code_bytes), AT_MOST(CODE_BESIDE_GNU_LD),
            "%s: flat's code over GNU ld's", name);
}

static void AddChainGoal(GArray *goals, const Trial *trial) {
  const Timing *flat = FindTiming(trial, "flat");
  const Timing *tree = FindMeasured(trial, "tree");
  if (flat != NULL && tree != NULL)
    AddGoal(goals, CompareTimings(flat, tree).ratio, AT_MOST(CHAIN_TIME_BESIDE_TREE),
            "%s: flat's time over tree's", trial->link.name);
}

// NAN if there is no such goal.
static double MostTimeGrowth(const BenchEntry *entry, const char *linker) {
  for (size_t i = 0; i < G_N_ELEMENTS(growth_goals); i++)
    if (g_str_equal(growth_goals[i].back_end, linker) &&
        g_str_equal(growth_goals[i].series, entry->workload->name))
      return growth_goals[i].time_growth;
  return NAN;
}

bool HasGrowthGoal(const BenchEntry *entry, const char *linker) {
  return !isnan(MostTimeGrowth(entry, linker));
}

// A gate that cannot tell has not shown the goal to be met.
static void AddGateGoals(GArray *goals, const BenchEntry *entry) {
  FOR_EACH (Gate, gate, entry->gates) {
    bool is_over = g_strcmp0(gate->verdict, "over") == 0;
    bool is_known = is_over || g_strcmp0(gate->verdict, "within") == 0;
    AddGoal(goals, is_known ? (double)is_over : NAN, AT_MOST(0),
            "%s: alarms of a function over n^%g, on %s", gate->linker, MOST_EXPONENT,
            entry->workload->name);
  }
}

static void AddGrowthGoals(GArray *goals, const BenchEntry *entry) {
  FOR_EACH (Timing, timing, LargestTrial(entry)->timings) {
    const char *name = timing->linker->name;
    if (!HasGrowthGoal(entry, name))
      continue;
    Growth growth = MeasureGrowth(entry, name);
    const char *from = MiddleTrial(entry)->link.name;
    const char *to = LargestTrial(entry)->link.name;
    AddGoal(goals, growth.time, AT_MOST(MostTimeGrowth(entry, name)),
            "%s: growth of time, %s to %s", name, from, to);
    AddGoal(goals, growth.memory, AT_MOST(MEMORY_GROWTH), "%s: growth of memory, %s to %s", name,
            from, to);
  }
}

GArray *ListGoals(const Bench *bench) {
  GArray *goals = NEW_GARRAY(Goal);
  FOR_EACH (BenchEntry, entry, bench->entries) {
    if (entry->trials->len == 0)
      continue;
    const char *name = entry->workload->name;
    const Trial *trial = LargestTrial(entry);
    AddGrowthGoals(goals, entry);
    AddGateGoals(goals, entry);
    if (g_str_equal(name, "generated") && trial->link.size == 1)
      AddSpeedUpGoals(goals, trial);
    if (!entry->workload->is_series)
      AddPeerGoals(goals, name, trial,
                   entry->workload->size == 0 ? TIME_BESIDE_MOLD_ON_REAL_PROGRAMS
                                              : TIME_BESIDE_MOLD);
    else if (g_str_has_suffix(name, "calls"))
      AddPeerGoals(goals, trial->link.name, trial, TIME_BESIDE_MOLD);
    else if (g_str_has_prefix(name, "chain"))
      AddChainGoal(goals, trial);
  }
  return goals;
}
