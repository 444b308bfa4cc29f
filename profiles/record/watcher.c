// Samples the program's threads, and answers its requests for snapshots.
#include "profiles/record/watcher.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/record/recording.h"
#include "profiles/support/error.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
  LIGHT_PERIOD_NANOSECONDS = 1000000,
  TRACE_PERIOD_NANOSECONDS = 5000000,
  REST_PER_WORK = 4, // with very many threads, the period grows to keep to this
};

// A thread that only waits for a core is not blocked: its state is R too.
static bool IsBlocked(const SharedThread *thread) {
  char text[128];
  snprintf(text, sizeof text, "/proc/%d/task/%d/stat", thread->process, thread->id);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[MAX(length, 0)] = '\0';

  // "ID (NAME) STATE ...", where NAME may hold anything.
  const char *name_end = strrchr(text, ')');
  return name_end && name_end[1] == ' ' && name_end[2] != 'R';
}

// A sample stands for all the time since the one before, so a late one loses nothing.
static void TakeSample(Watcher *watcher, const Region *region, const SharedThread *thread,
                       uint32_t path, double seconds) {
  if (path > MAX_PATHS || !OBSERVE(region->paths[path].function))
    return;
  watcher->samples++;
  watcher->times[path].seconds += seconds;
  if (IsBlocked(thread) && OBSERVE(thread->current) == path)
    watcher->times[path].blocked_seconds += seconds;
}

static void LookAtThreads(Recording *recording, double seconds) {
  Region *region = recording->region;
  uint32_t last = OBSERVE(region->last_thread);
  for (uint32_t index = 1; index <= MIN(last, MAX_THREADS); index++) {
    SharedThread *thread = &region->threads[index];
    // This comes first. Any read of the entry takes its cache line from the thread, whose stores
    // then queue up and arrive in a burst, in which short and long calls look alike.
    uint32_t path = OBSERVE(thread->current);
    uint64_t now = AtposReadClock(recording->clock);
    if (!OBSERVE(thread->id) || !IsHeld(&thread->life))
      continue;
    recording->watcher->alive_ticks[index] = now;
    if (!recording->mode->hooks_read_clock)
      TakeSample(recording->watcher, region, thread, path, seconds);
  }
}

static void WriteSnapshot(Recording *recording) {
  SnapshotDesk *desk = &recording->region->snapshot;
  g_autofree char *path = g_strndup(desk->path, sizeof desk->path);
  g_autoptr(GError) error = NULL;
  g_autoptr(Profile) profile = CollectProfile(recording, &error);
  desk->succeeded = profile && SaveProfile(profile, path, &error);
  if (error)
    ReportError(error);
  sem_post(&desk->answered);
}

// Random, so that the samples cannot fall into step with a loop in the program.
static uint64_t NextPause(const Recording *recording, uint64_t work_nanoseconds) {
  uint64_t period =
      recording->mode->hooks_read_clock ? TRACE_PERIOD_NANOSECONDS : LIGHT_PERIOD_NANOSECONDS;
  period = MAX(period, work_nanoseconds * REST_PER_WORK);
  return (uint64_t)((double)period * g_random_double_range(0.5, 1.5));
}

static void *Watch(void *argument) {
  Recording *recording = argument;
  Region *region = recording->region;
  LockRobustMutex(&region->recorder_life);
  sem_post(&region->snapshot.answered);

  uint64_t previous = AtposReadNanoseconds();
  uint64_t due = previous;
  while (!OBSERVE(recording->watcher->is_stopping)) {
    struct timespec deadline = {(time_t)(due / 1000000000), (long)(due % 1000000000)};
    if (AtposReadNanoseconds() < due &&
        sem_clockwait(&region->snapshot.asked, CLOCK_MONOTONIC, &deadline) == 0) {
      // The thread that asked is paused, and must not be charged for the wait afterwards.
      uint64_t asked = AtposReadNanoseconds();
      WriteSnapshot(recording);
      uint64_t spent = AtposReadNanoseconds() - asked;
      previous += spent;
      due += spent;
      continue;
    }
    uint64_t now = AtposReadNanoseconds();
    LookAtThreads(recording, (double)(now - previous) / 1e9);
    previous = now;
    due = now + NextPause(recording, AtposReadNanoseconds() - now);
  }
  pthread_mutex_unlock(&region->recorder_life);
  return NULL;
}

void StartWatcher(Recording *recording) {
  Region *region = recording->region;
  InitRobustMutex(&region->recorder_life);
  InitRobustMutex(&region->snapshot.turn);
  sem_init(&region->snapshot.asked, true, 0);
  sem_init(&region->snapshot.answered, true, 0);
  recording->watcher = g_new0(Watcher, 1);

  // Signals are for the thread that runs the job.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  recording->watcher->thread = g_thread_new("watcher", Watch, recording);
  sem_wait(&region->snapshot.answered); // its first answer says that it is ready
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void StopWatcher(Watcher *watcher) {
  PUBLISH(watcher->is_stopping, true);
  g_thread_join(watcher->thread);
}
