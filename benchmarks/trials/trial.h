// Times several linkers on one link, fairly.
//
// Each linker first runs once to warm the caches, and that output is checked. Then come rounds, in
// each of which every linker runs once, so that a slow spell of the machine falls on all of them.
// Every run writes a new file.
#ifndef BENCHMARKS_TRIALS_TRIAL_H
#define BENCHMARKS_TRIALS_TRIAL_H

#include "benchmarks/trials/link.h"
#include "benchmarks/trials/linkers.h"
#include "profiles/analysis/paired.h"
#include "profiles/growth/fit.h"
#include "profiles/run/runner.h"

typedef struct {
  unsigned runs;          // at most
  unsigned least_runs;    // that are made whatever the budget, if `runs` allows
  double budget_seconds;  // a linker drops out once its runs add up to this
  double timeout_seconds; // for one run
} Plan;

typedef enum {
  STATUS_MEASURED,
  STATUS_TIMED_OUT,
  STATUS_NOT_RUN,       // it timed out on a smaller size of the same series
  STATUS_NOT_INSTALLED, // a peer
  STATUS_FAILED,        // it did not link, or its program is wrong
} Status;

// What the kernel counted in one run.
typedef struct {
  double cpu_seconds;
  double system_seconds; // the kernel's own part of that
  uint64_t page_faults;
} Usage;

// Without STATUS_MEASURED, times are NAN and sizes UNKNOWN_COUNT. Nothing is ever estimated.
typedef struct {
  const Linker *linker;
  Status status;
  char *failure;        // with STATUS_FAILED: what went wrong
  GArray *runs;         // Run, by round
  Estimate time;        // of those, by the clock
  Usage usage;          // of a typical run
  unsigned most_runs;   // the plan's, unless the caller lowers it
  double spent_seconds; // of the budget
  uint64_t peak_bytes;  // the most in any run
  uint64_t code_bytes;
  char *checksum;
  bool was_executed; // and printed what it should
  char *output;      // the checked program, until the next trial
} Timing;

typedef struct {
  Link link;
  Plan plan;
  GArray *timings;      // Timing, in the linkers' order
  double start_seconds; // that any link takes to start and end; 0 unless the caller measures it
} Trial;

// Makes the warm-ups. `smaller` is the previous trial of a series, or NULL. Needs the scratch
// folder.
Trial *StartTrial(const Link *link, const GArray *linkers, Plan plan, const Trial *smaller);

// Makes the timed runs of one or more started trials, of which the first has the most linkers and
// runs. Each round goes through all of them, so that the sizes of a series share the slow spells
// too.
void FinishTrials(const GPtrArray *trials);

// Fails if a linker did, or if the back ends wrote different bytes.
bool CheckTrial(const Trial *trial, GError **error);

// The timing of the linker of this name, or NULL if it took no part; and only if it was measured.
const Timing *FindTiming(const Trial *trial, const char *name);
const Timing *FindMeasured(const Trial *trial, const char *name);

// From the rounds in which both ran. Unknown if either is NULL or was not measured.
Gain CompareTimings(const Timing *before, const Timing *after);

// The same from new rounds, in which the two run at once on one core, by their CPU times. That
// shows a far smaller gain. But they share a cache, so it is only for linkers that are much alike.
Gain CompareTogether(const Trial *trial, const Timing *before, const Timing *after);

// How a linker's time grows over a series, an array of Trial pointers, leaving out each one's
// `start_seconds`; NAN of fewer than two sizes.
Guess GuessGrowth(const GPtrArray *series, const char *name);

static inline double GrowthExponent(const GPtrArray *series, const char *name) {
  return GuessGrowth(series, name).value;
}

// "measured", "timed out" and so on.
const char *StatusName(Status status);

static inline Timing *TimingAt(const Trial *trial, size_t index) {
  return &g_array_index(trial->timings, Timing, index);
}

static inline const Trial *TrialAt(const GPtrArray *series, size_t index) {
  return series->pdata[index];
}

#endif
