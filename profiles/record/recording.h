// One recording of a job, in one or more runs: what the files of this folder share.
#ifndef PROFILES_RECORD_RECORDING_H
#define PROFILES_RECORD_RECORDING_H

#include "profiles/record/modes.h"
#include "profiles/record/record.h"
#include "profiles/record/resolver.h"
#include "profiles/record/watcher.h"
#include "profiles/support/process.h"

#define SAMPLER_NAME "libatpos-sampler.so"

// Samples come some milliseconds apart, so less time than this is worth no warning.
#define NOTABLE_SECONDS 0.1

struct Recording {
  Recorder *recorder;
  const Job *job;
  const Mode *mode;  // if undecided, the one for hooks until the first run has ended
  bool is_undecided; // whether the mode follows from what turns out to run

  Region *region;
  int region_id;
  char *directory;  // for other tools' files; NULL in the trace and light modes
  char *sampler;    // the library to preload, or NULL
  int sampler_file; // its descriptor
  Watcher *watcher;
  AtposClock clock;
  AtposInstant start;
  off_t input_start; // in the file on standard input, or -1

  const Outcome *outcome;   // of the last run that has ended
  GArray *runs;             // RunTotals
  double cpu_seconds;       // of all runs together
  double system_seconds;    // likewise
  double wall_seconds;      // likewise
  double asleep_seconds;    // likewise
  uint64_t page_faults;     // likewise
  GHashTable *object_files; // the recorder's
  guint repeated_run;       // the number of one that was thrown away and made again, or 0
};

static inline bool MayRecord(const Recording *recording, BuildKind build) {
  return recording->is_undecided || recording->mode->build == build;
}

// The CPU time that the samples themselves have taken, in all runs.
static inline double SamplingSeconds(const Recording *recording) {
  return (double)recording->region->sampling_nanoseconds / 1e9;
}

// settings.c: sets recording->sampler.
bool FindSampler(Recording *recording, GError **error);

// settings.c: the job's own settings, and those that the recording needs.
GStrv JobSettings(const Recording *recording);

// fast_timer.c: call the first before a run, and the second with its result after it. The second
// says whether the run counts. If not, it has taken the run's samples out of the region.
GBytes *ChooseTimer(Recording *recording);
bool ReviewTimer(Recording *recording, GBytes *earlier_frames, const Outcome *outcome);

// in_step.c: takes the times out of a sampled profile, with a warning, if the program kept step
// with the tick. For a profile that is to be pooled, that is an error.
bool CheckOutOfStep(const Recording *recording, Profile *profile, GError **error);

// The profile of what has been recorded until now.
Profile *CollectProfile(Recording *recording, GError **error);

// The modes' parts of that, each in its own file.
bool CollectPaths(Recording *recording, Profile *profile, GError **error);
bool CollectSamples(Recording *recording, Profile *profile, GError **error);
bool CollectGprof(Recording *recording, Profile *profile, GError **error);
bool CollectLines(Recording *recording, Profile *profile, GError **error);

// Whether a profile of CPU time lacks a notable part of what the kernel measured.
bool IsMuchUnseen(const Recording *recording, const Profile *profile);

// The error for a program that has the runtime, but whose sources lack the mode's flags.
bool FailAsNotCompiled(const Recording *recording, GError **error);

// The error for a tool that wrote no file.
bool FailAsNotFlushed(const Recording *recording, GError **error);

#endif
