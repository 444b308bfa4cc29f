// Samples the program's threads, and answers its requests for snapshots.
#include "profiles/record/watcher.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/record/recording.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  LIGHT_PERIOD_NANOSECONDS = 1000000,
  TRACE_PERIOD_NANOSECONDS = 5000000,
  SLEEP_PERIOD_NANOSECONDS = 10000000,
  REST_PER_WORK = 4, // with very many threads, the period grows to keep to this
};

typedef enum {
  THREAD_RUNNING, // or waiting only for a core
  THREAD_BLOCKED, // in a sleep, or for input
  THREAD_WAITING, // in a join, a lock, a condition, a barrier, a semaphore, or for a child
} ThreadState;

enum { TASK_TEXT_BYTES = 128 };

// The start of one of the kernel's files about a thread. It is empty if that cannot be read.
static void ReadTaskFile(pid_t thread, const char *name, char text[TASK_TEXT_BYTES]) {
  snprintf(text, TASK_TEXT_BYTES, "/proc/%d/task/%d/%s", thread, thread, name);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read(file, text, TASK_TEXT_BYTES - 1);
  if (file >= 0)
    close(file);
  text[MAX(length, 0)] = '\0';
}

static bool CanRun(pid_t thread) {
  // "ID (NAME) STATE ...", where NAME may hold anything.
  char text[TASK_TEXT_BYTES];
  ReadTaskFile(thread, "stat", text);
  const char *name_end = strrchr(text, ')');
  return !name_end || name_end[1] != ' ' || name_end[2] == 'R';
}

// Whether any thread can run, in the processes that this thread has started or in their own.
static bool CanAnyRunBelow(pid_t parent) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", parent, parent);
  g_autofree char *children = NULL;
  if (!g_file_get_contents(path, &children, NULL, NULL))
    return true;
  char *rest = children;
  for (long child; (child = strtol(rest, &rest, 10)) > 0;) {
    g_autofree char *folder = g_strdup_printf("/proc/%ld/task", child);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    for (const char *name; threads && (name = g_dir_read_name(threads));) {
      pid_t thread = (pid_t)strtol(name, NULL, 10);
      if (CanRun(thread) || CanAnyRunBelow(thread))
        return true;
    }
  }
  return false;
}

static ThreadState ReadState(pid_t thread) {
  if (CanRun(thread))
    return THREAD_RUNNING;

  // The number of the system call that it is in. All of libc's locks wait in futex.
  char text[TASK_TEXT_BYTES];
  ReadTaskFile(thread, "syscall", text);
  long call = strtol(text, NULL, 10);
  return call == SYS_futex || call == SYS_wait4 || call == SYS_waitid ? THREAD_WAITING
                                                                      : THREAD_BLOCKED;
}

// Whether the thread lives. Once its process has gone too, its tree may go to a new thread.
static bool CheckLife(SharedThread *thread) {
  if (!OBSERVE(thread->id) || thread->is_process_gone)
    return false;
  if (IsHeld(&thread->life))
    return true;
  if (thread->process > 0 && kill(thread->process, 0) != 0 && errno == ESRCH)
    PUBLISH(thread->is_process_gone, true);
  return false;
}

// A sample stands for all the time since the one before, so a late one loses nothing.
static void LookAtThreads(Recording *recording, double seconds) {
  Region *region = recording->region;
  Watcher *watcher = recording->watcher;
  g_autoptr(GArray) waiting_paths = NEW_GARRAY(uint32_t);
  bool is_any_busy = false;
  uint32_t last = OBSERVE(region->last_thread);
  for (uint32_t index = 1; index <= MIN(last, MAX_THREADS); index++) {
    SharedThread *thread = &region->threads[index];
    // This comes first. Any read of the entry takes its cache line from the thread, whose stores
    // then queue up and arrive in a burst, in which short and long calls look alike.
    uint32_t path = OBSERVE(thread->current);
    uint64_t now = AtposReadClock(recording->clock);
    if (!CheckLife(thread))
      continue;
    watcher->alive_ticks[index] = now;
    if (path > MAX_PATHS || !OBSERVE(region->paths[path].function))
      continue;

    ThreadState state = ReadState(thread->id);
    if (OBSERVE(thread->current) != path)
      state = THREAD_RUNNING;
    watcher->samples++;
    watcher->times[path].seconds += seconds;
    watcher->times[path].blocked_seconds += state == THREAD_RUNNING ? 0 : seconds;
    if (state == THREAD_WAITING)
      g_array_append_val(waiting_paths, path);
    else
      is_any_busy = true;
  }

  // If all wait, it is for something that the profile does not show, such as a timeout.
  if (is_any_busy)
    FOR_EACH (uint32_t, path, waiting_paths)
      watcher->times[*path].waiting_seconds += seconds;
}

// A profile of CPU time has no other way to tell a sleep from a wait for a core.
static void LookForSleep(Watcher *watcher, uint64_t now) {
  if (now - watcher->last_sleep_look < SLEEP_PERIOD_NANOSECONDS / 2)
    return;
  if (!CanAnyRunBelow(watcher->caller))
    watcher->asleep_seconds += (double)(now - watcher->last_sleep_look) / 1e9;
  watcher->last_sleep_look = now;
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
  if (!MayRecord(recording, BUILD_HOOKS))
    period = SLEEP_PERIOD_NANOSECONDS;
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
      if (OBSERVE(recording->watcher->is_stopping))
        break;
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
    if (MayRecord(recording, BUILD_SAMPLE) || MayRecord(recording, BUILD_GPROF))
      LookForSleep(recording->watcher, now);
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
  if (!recording->watcher)
    recording->watcher = g_new0(Watcher, 1);
  recording->watcher->is_stopping = false;
  recording->watcher->asleep_seconds = 0;
  recording->watcher->caller = gettid();
  recording->watcher->last_sleep_look = AtposReadNanoseconds();

  // Signals are for the thread that runs the job.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  recording->watcher->thread = g_thread_new("watcher", Watch, recording);
  sem_wait(&region->snapshot.answered); // its first answer says that it is ready
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void StopWatcher(Recording *recording) {
  PUBLISH(recording->watcher->is_stopping, true);
  sem_post(&recording->region->snapshot.asked);
  g_thread_join(recording->watcher->thread);
}
