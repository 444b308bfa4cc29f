// Runs a program, and turns what it leaves behind into a profile.
#ifndef PROFILES_RECORD_RECORD_H
#define PROFILES_RECORD_RECORD_H

#include "profiles/analysis/profile.h"
#include "profiles/support/process.h"

// How to record. Every field may be left zero. A recorder keeps the symbols that it has read, and
// knows which commands never sleep and so can be sampled ten times as often. So use one for many
// recordings.
typedef struct {
  // "trace", "light", "sample", "gprof" or "lines". NULL is the mode that the program was built
  // for, and "sample" for any other program.
  const char *mode;
  bool prefers_light; // to trace, where `mode` is NULL
  bool omits_lines;   // from a sampled profile, with the text of their sources
  bool omits_source;  // the text alone, in any mode
  bool is_pooled;     // whether the caller adds up many profiles, so that one may have few samples
  const char *true_times; // the name of a sampled profile of the same work, for a warning to give

  // The job runs this often, and the profile holds the mean. It stops sooner at either limit.
  unsigned runs;
  uint64_t enough_samples;
  double enough_seconds;
  const volatile sig_atomic_t *stop; // or once a signal handler of the caller has set this

  // A run in which the fast timer has cut a system call short is thrown away, and made again. If
  // the job needs preparing, this does it first.
  bool (*prepare_again)(void *context, GError **error);
  void *context;

  bool accepts_failure;     // whether a job that does not exit with 0 still gives its profile
  GHashTable *object_files; // private
  GHashTable *habits;       // private
} Recorder;

void ClearRecorder(Recorder *recorder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, ClearRecorder)

// Tells the recorder of a run that the caller has made by itself. If the command did not sleep in
// it, even the first recording of a job with the same arguments gets the fast timer.
void NotePlainRun(Recorder *recorder, const Job *job, const Outcome *outcome);

// If it is pooled, the profile's `cpu_seconds` leave out what the samples themselves took.
//
// The profile has the facts "command" and "machine", and "exit_status" if that is not 0. A failed
// job's error is CheckOutcome's: g_error_matches(error, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT) tells
// a timeout.
Profile *RecordWith(Recorder *recorder, const Job *job, GError **error);

// The same, and `outcome` says how the last run ended. Pass it to ClearOutcome in any case.
Profile *RecordWithOutcome(Recorder *recorder, const Job *job, Outcome *outcome, GError **error);

// Whether `path` can be written after the job has run, and is neither its program nor a file that
// it names, even inside a shell's script, or gets as input. Found out first, this does not cost a
// long run.
bool CheckOutputPath(const char *path, const Job *job, GError **error);

#endif
