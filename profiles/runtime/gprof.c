// The gprof mode: glibc counts, and writes $GMON_OUT_PREFIX.PID.
#include "profiles/runtime/tool.h"

#include <sys/gmon.h>
#include <sys/single_threaded.h>

static void NoteThreads(void) {
  if (!__libc_single_threaded)
    atpos_region->lost[LOSS_GPROF_THREADS] = true;
}

static void Flush(void) {
  NoteThreads();
  _mcleanup();
}

// A child starts with a copy of its parent's counts, so the recorder leaves its file out.
static void NoteFork(void) {
  atpos_region->lost[LOSS_FORK_UNSAMPLED] = true;
}

EARLY_CONSTRUCTOR void AtposStartGprof(void) {
  if (!AtposStartTool(BUILD_GPROF, Flush))
    return;
  atexit(NoteThreads);
  pthread_atfork(NULL, NULL, NoteFork);
}
