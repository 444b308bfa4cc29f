// Saves another tool's counts when the process does not end through exit().
#include "profiles/runtime/tool.h"

#include <signal.h>
#include <unistd.h>

// No tool's writer is safe in a handler. Should one deadlock, an alarm ends the process.
enum { FLUSH_SECONDS = 5 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT};

static void (*flush_tool)(void);

// Tells a child of vfork, which runs in this memory and must not flush, from its parent.
static pid_t owner;

static void FlushOnce(void) {
  pid_t self = getpid();
  if (__atomic_compare_exchange_n(&owner, &self, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    flush_tool();
}

static void FlushAndDie(int number) {
  signal(SIGALRM, SIG_DFL);
  alarm(FLUSH_SECONDS);
  FlushOnce();
  signal(number, SIG_DFL);
  raise(number);
}

// The program may still install handlers of its own, and an ignored signal stays ignored.
static void CatchEndingSignals(void) {
  enum { COUNT = sizeof ending_signals / sizeof *ending_signals };
  struct sigaction action = {.sa_handler = FlushAndDie};
  for (int i = 0; i < COUNT; i++)
    sigaddset(&action.sa_mask, ending_signals[i]);
  for (int i = 0; i < COUNT; i++) {
    struct sigaction previous;
    if (sigaction(ending_signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
      sigaction(ending_signals[i], &action, NULL);
  }
}

static void TakeOwnership(void) {
  owner = getpid();
}

// After exit() has begun, the tool writes by itself.
static void GiveUpOwnership(void) {
  owner = 0;
}

SharedProcess *AtposStartTool(BuildKind build, void (*flush)(void)) {
  if (!AtposAttach(build))
    return NULL;
  uint32_t index = AtposTakeIndex(&atpos_region->last_process, MAX_PROCESSES);
  if (!index) {
    atpos_region->lost[LOSS_PROCESS] = true;
    return NULL;
  }
  SharedProcess *process = &atpos_region->processes[index];
  process->object = atpos_executable;
  PUBLISH(process->id, getpid());

  flush_tool = flush;
  atpos_before_exit = FlushOnce;
  TakeOwnership();
  pthread_atfork(NULL, NULL, TakeOwnership);
  atexit(GiveUpOwnership);
  CatchEndingSignals();
  return process;
}
