// The recorder's thread that looks at the running program through the shared region.
//
// It notes where each thread is and whether it can run, which in the light mode gives the times. It
// also notes which threads still live, so that a call which never returns can be timed, and writes
// the snapshots that the program asks for. It sends the program no signal, so it interrupts no
// sleep and no read.
#ifndef PROFILES_RECORD_WATCHER_H
#define PROFILES_RECORD_WATCHER_H

#include "profiles/record/modes.h"

typedef struct {
  double seconds;
  double blocked_seconds; // a part of those
  double waiting_seconds; // for another thread: a part of the blocked ones
} SampledTime;

// Read this from the watcher's own thread, or after it has stopped.
typedef struct {
  SampledTime times[MAX_PATHS + 1];      // by the index of the shared path
  uint64_t alive_ticks[MAX_THREADS + 1]; // when each thread was last seen to live
  uint64_t samples;
  double asleep_seconds; // of the last run, in which no thread of the command could run

  uint64_t last_sleep_look;
  pid_t caller; // the thread that runs the job
  GThread *thread;
  bool is_stopping;
} Watcher;

// Sets recording->watcher, which is freed with g_free. A later run adds to the same one.
void StartWatcher(Recording *recording);
void StopWatcher(Recording *recording);

#endif
