// One faithful run of a user's command: timed, sampled or counted. rounds.h puts runs in order.
//
// Every run gets the whole of standard input, and its output goes into a hash. It fails if the
// command fails, outlasts the timeout, or leaves work running, of which no figure would be right.
#ifndef PROFILES_RUN_RUNNER_H
#define PROFILES_RUN_RUNNER_H

#include "profiles/analysis/paired.h"
#include "profiles/record/counter.h"
#include "profiles/record/record.h"
#include "profiles/run/launch.h"

// A command, and what goes with it. It needs `shell` or `words`.
typedef struct {
  const char *shell;
  const char *const *words;
  const char *name;         // for messages, in place of those
  const char *setup;        // a shell's text, run once; a server that it starts lives to the end
  const char *prepare;      // the same, run untimed before each run
  const char *const *files; // that it writes: each is removed before a run, and hashed after it
} Task;

// Every field may be left zero.
typedef struct {
  double timeout_seconds;       // for each run and each `prepare`; it may change between runs
  const bool *allowed_statuses; // as in Job
  bool prepares_on_change;      // only when another command ran last, for one that spoils no input
  const char *const *settings;  // as in Job
  Recorder *recorder;           // for SampleTask; timed runs tell it which commands never sleep

  Launch launch; // the rest is private
  const Task *prepared;
} Runner;

typedef struct {
  Outcome outcome; // without its text
  uint64_t turn;   // larger for a later run
  uint64_t files_hash;
  const char *missing_file; // one of the command's files that it did not write, or NULL
} Run;

// Opens the scratch folder and standard input, and runs the setups. Files that the commands will
// write are put aside, and come back at the end. Commands of `words` with none of that need no
// call.
bool OpenRunner(Runner *runner, const Task *tasks, size_t count, GError **error);

// A timeout's error is PROCESS_ERROR_TIMEOUT. `run` is set in any case.
bool TimeTask(Runner *runner, const Task *task, Run *run, GError **error);
Profile *SampleTask(Runner *runner, const Task *task, GError **error);
Counts *CountTask(Runner *runner, const Task *task, Counting counting, GError **error);

// All at once on one core, after the first one's `prepare`. The kernel switches between them every
// few milliseconds, so all meet the same machine. Each must have run before, and no file is hashed.
bool TimeTogether(Runner *runner, const Task *tasks, size_t count, Run *runs, GError **error);

// Of arrays of Run, one for each round. `by_cpu` is for runs made together.
Gain JudgeRuns(const GArray *before, const GArray *after, bool by_cpu);
Estimate EstimateTime(const GArray *runs, bool by_cpu);

// A progress line on a terminal. A log gets a line now and then, once the work has lasted long.
void Announce(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
