// The sample mode: runs gperftools' CPU profiler, which writes DIRECTORY/PROCESS.PART.
//
// A forked child would write its parent's samples a second time. So each fork ends one part, and
// only the parent starts the next: a child's timer would survive exec and kill the new program.
#include "profiles/runtime/tool.h"

#include <gperftools/profiler.h>
#include <stdio.h>

static SharedProcess *process; // NULL in a forked child
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t part_start;
static bool is_sampling;

static uint64_t ReadCpuNanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void StartPart(void) {
  static unsigned part;
  char path[PATH_MAX + 32];
  if (!process)
    return;
  snprintf(path, sizeof path, "%s/%td.%u", atpos_region->directory,
           process - atpos_region->processes, part++);
  is_sampling = ProfilerStart(path);
  part_start = ReadCpuNanoseconds();
}

// gperftools reports on stderr when it stops. That stream is the program's, so it is swapped out.
static void EndPart(void) {
  if (!is_sampling)
    return;
  is_sampling = false;
  process->cpu_nanoseconds += ReadCpuNanoseconds() - part_start;
  FILE *errors = stderr;
  static FILE *nowhere;
  if (!nowhere)
    nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0});
  stderr = nowhere ? nowhere : errors;
  ProfilerStop();
  stderr = errors;
}

static void BeforeFork(void) {
  pthread_mutex_lock(&fork_lock);
  EndPart();
}

static void AfterForkInParent(void) {
  int saved_errno = errno;
  StartPart();
  pthread_mutex_unlock(&fork_lock);
  errno = saved_errno;
}

static void AfterForkInChild(void) {
  process = NULL;
  atpos_region->lost[LOSS_FORK_UNSAMPLED] = true;
  pthread_mutex_unlock(&fork_lock);
}

EARLY_CONSTRUCTOR void AtposStartSample(void) {
  process = AtposStartTool(BUILD_SAMPLE, EndPart);
  if (!process)
    return;
  pthread_atfork(BeforeFork, AfterForkInParent, AfterForkInChild);
  atexit(EndPart);
  StartPart();
}
