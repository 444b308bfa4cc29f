// The small process that stands between RunJob and a command.
//
// It is there for two reasons. Linux starts a child's peak memory at the size of the process that
// forked it, so only a small parent can measure a small command. And someone must outlive a killed
// caller to clear up: as a "subreaper" the supervisor inherits every orphan below it, so it can
// find them all.
//
// It is the caller's own executable, started again under another name and taken over before main.
// That way there is no helper program to install or find.
#include "profiles/support/supervisor.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALLER_DIED_SIGNAL (RELAY_SIGNAL + 1)

// How long the rest of an interrupted command's processes get to end by themselves.
#define GRACE_SECONDS 1.0

static double Now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double Seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static void Limit(__rlimit_resource_t resource, uint64_t bytes) {
  if (bytes > 0)
    setrlimit(resource, &(struct rlimit){bytes, bytes});
}

static _Noreturn void BecomeCommand(Supervision *supervision, char **arguments) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Limit(RLIMIT_AS, supervision->job.memory_limit_bytes);
  Limit(RLIMIT_FSIZE, supervision->job.file_limit_bytes);
  sigprocmask(SIG_SETMASK, &supervision->signal_mask, NULL);
  execvp(arguments[0], arguments);
  supervision->start_error = errno;
  _exit(EXIT_FAILURE);
}

// Returns false at the deadline. Every signal is blocked, so none is lost between two calls.
static bool AwaitSignal(double deadline, siginfo_t *signal) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, RELAY_SIGNAL);
  sigaddset(&awaited, CALLER_DIED_SIGNAL);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    sigaddset(&awaited, ending_signals[i]);

  while (Now() < deadline) {
    double left = CLAMP(deadline - Now(), 0, 3600);
    struct timespec wait = {(time_t)left, (long)((left - (double)(time_t)left) * 1e9)};
    if (sigtimedwait(&awaited, signal, &wait) > 0)
      return true;
  }
  return false;
}

// Collects whatever has ended, and says whether the command was among it.
static bool Reap(pid_t command, double start, Outcome *outcome) {
  int status;
  for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != command)
      continue;
    outcome->wall_seconds = round((Now() - start) * G_USEC_PER_SEC) / G_USEC_PER_SEC;
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->exit_status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    return true;
  }
  return false;
}

static bool HasChildren(void) {
  pid_t ended;
  do
    ended = waitpid(-1, NULL, WNOHANG);
  while (ended > 0);
  return ended == 0;
}

// A child that is not yet reaped keeps its id, so this cannot hit a stranger.
static void KillChildren(void) {
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; processes && (name = g_dir_read_name(processes));) {
    pid_t process = (pid_t)strtol(name, NULL, 10);
    siginfo_t state;
    if (process > 0 && waitid(P_PID, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT) == 0)
      kill(process, SIGKILL);
  }
}

// Each round makes orphans of the next generation, which then become children.
static void KillDescendants(double grace_seconds) {
  double deadline = Now() + grace_seconds;
  siginfo_t signal;
  while (HasChildren() && AwaitSignal(deadline, &signal))
    continue;
  while (HasChildren()) {
    KillChildren();
    wait(NULL);
  }
}

typedef enum { ENDED_ALONE, ENDED_AFTER_SIGNAL, ENDED_BY_FORCE } Ending;

static Ending AwaitCommand(Supervision *supervision, pid_t command, double start) {
  double timeout = supervision->job.timeout_seconds;
  double deadline = timeout > 0 ? start + timeout : INFINITY;
  Ending ending = ENDED_ALONE;
  int sent_to_group = 0;

  while (!Reap(command, start, &supervision->outcome)) {
    siginfo_t signal = {0};
    bool timed_out = !AwaitSignal(deadline, &signal);
    if (signal.si_signo == SIGCHLD)
      continue;
    if (timed_out || signal.si_signo == CALLER_DIED_SIGNAL ||
        (signal.si_signo == RELAY_SIGNAL && !supervision->job.forwards_signals)) {
      supervision->outcome.timed_out = timed_out;
      kill(command, SIGKILL);
      deadline = INFINITY;
      ending = ENDED_BY_FORCE;
      continue;
    }

    // Ctrl-C goes to the whole process group, and the command must not get it a second time.
    ending = MAX(ending, ENDED_AFTER_SIGNAL);
    if (signal.si_signo == RELAY_SIGNAL && signal.si_value.sival_int != sent_to_group)
      kill(command, signal.si_value.sival_int);
    sent_to_group = signal.si_signo;
  }
  return ending;
}

// Orphans count too: a compiler driver that is interrupted does not wait for its linker.
static void MeasureChildren(Outcome *outcome) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  outcome->cpu_seconds = Seconds(usage.ru_utime) + Seconds(usage.ru_stime);
  outcome->system_seconds = Seconds(usage.ru_stime);
  outcome->page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
  outcome->peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
}

static void Supervise(Supervision *supervision, char **arguments) {
  prctl(PR_SET_NAME, SUPERVISOR_NAME);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, there would be nothing to wait for
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, CALLER_DIED_SIGNAL);
  if (getppid() != supervision->caller)
    return;

  for (; strcmp(*arguments, "--") != 0; arguments++)
    putenv(*arguments);
  double start = Now();
  pid_t command = fork();
  if (command == 0)
    BecomeCommand(supervision, arguments + 1);
  if (command < 0) {
    supervision->start_error = errno;
    return;
  }

  Ending ending = AwaitCommand(supervision, command, start);
  if (!supervision->job.forwards_signals || ending == ENDED_BY_FORCE)
    KillDescendants(0);
  else if (ending == ENDED_AFTER_SIGNAL)
    KillDescendants(GRACE_SECONDS);
  supervision->outcome.left_processes = HasChildren();
  MeasureChildren(&supervision->outcome);
}

void SuperviseIfAsked(int count, char **arguments) {
  if (count < 4 || strcmp(arguments[0], SUPERVISOR_NAME) != 0)
    return;
  int file = (int)strtol(arguments[1], NULL, 10);
  Supervision *supervision =
      mmap(NULL, sizeof *supervision, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (supervision == MAP_FAILED)
    _exit(EXIT_FAILURE);
  close(file);
  Supervise(supervision, arguments + 2);
  supervision->finished = true;
  _exit(EXIT_SUCCESS);
}
