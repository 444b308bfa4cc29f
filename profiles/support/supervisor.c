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
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profiles/support/clock.h"
#include "profiles/support/drain.h"

// How long the rest of an interrupted command's processes get to end by themselves.
#define GRACE_SECONDS 1.0

// A helper may end just after its command. It gets this part of the command's time, and counts.
#define PART_FOR_STRAGGLERS 0.5

// For a script, execvp puts a pointer for each argument there.
enum { CHILD_STACK_BYTES = 4 * 1024 * 1024 };

static int signals;         // a signalfd for all that the supervisor waits for
static double start;        // of the command's own work
static struct rusage setup; // what its shell had used by then

static double Seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static void Limit(__rlimit_resource_t resource, uint64_t bytes) {
  if (bytes > 0)
    setrlimit(resource, &(struct rlimit){bytes, bytes});
}

typedef struct {
  Supervision *supervision;
  char **arguments;
} Start;

static int BecomeCommand(void *argument) {
  Supervision *supervision = ((Start *)argument)->supervision;
  char **arguments = ((Start *)argument)->arguments;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (supervision->job.hashes_output)
    WriteToDrains();
  Limit(RLIMIT_AS, supervision->job.memory_limit_bytes);
  Limit(RLIMIT_FSIZE, supervision->job.file_limit_bytes);
  sigprocmask(SIG_SETMASK, &supervision->signal_mask, NULL);
  execvp(arguments[0], arguments);
  supervision->start_error = errno;
  return EXIT_FAILURE;
}

// As posix_spawn does it, which cannot set limits. After a fork, the command would first have to
// undo a copy of this process, and that takes as long as a small program.
static pid_t StartCommand(Supervision *supervision, char **arguments) {
  static _Alignas(max_align_t) char stack[CHILD_STACK_BYTES];
  start = ReadSeconds();
  return clone(BecomeCommand, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD,
               &(Start){supervision, arguments});
}

// Every signal is blocked, so none is lost between two waits.
static int OpenSignals(void) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, RELAY_SIGNAL);
  sigaddset(&awaited, RELEASE_SIGNAL);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    sigaddset(&awaited, ending_signals[i]);
  return signalfd(-1, &awaited, SFD_CLOEXEC);
}

// Its number is 0 at the deadline.
static struct signalfd_siginfo AwaitSignal(double deadline) {
  struct signalfd_siginfo signal = {0};
  while (ReadSeconds() < deadline)
    if (DrainUntilReadable(signals, CLAMP(deadline - ReadSeconds(), 0, 3600)) &&
        read(signals, &signal, sizeof signal) > 0)
      break;
  return signal;
}

// Collects whatever has ended, and says whether the command was among it.
static bool Reap(Supervision *supervision, pid_t command) {
  Outcome *outcome = &supervision->outcome;
  int status;
  struct rusage usage;
  int options = WNOHANG | (supervision->job.stops_when_ready ? WUNTRACED : 0);
  for (pid_t ended; (ended = wait4(-1, &status, options, &usage)) > 0;) {
    if (ended != command)
      continue;
    if (WIFSTOPPED(status)) {
      supervision->job.stops_when_ready = false;
      setup = usage;
      start = ReadSeconds();
      kill(command, SIGCONT);
      return false;
    }
    outcome->wall_seconds = ReadSeconds() - start;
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

static void AwaitChildren(double seconds) {
  double deadline = ReadSeconds() + seconds;
  while (HasChildren()) {
    int signal = (int)AwaitSignal(deadline).ssi_signo;
    if (signal == 0 || signal == RELEASE_SIGNAL || signal == RELAY_SIGNAL)
      return;
  }
}

// Each round makes orphans of the next generation, which then become children.
static void KillDescendants(void) {
  while (HasChildren()) {
    KillChildren();
    wait(NULL);
  }
}

typedef enum { ENDED_ALONE, ENDED_AFTER_SIGNAL, ENDED_BY_FORCE } Ending;

static Ending AwaitCommand(Supervision *supervision, pid_t command) {
  double timeout = supervision->job.timeout_seconds;
  double deadline = timeout > 0 ? start + timeout : INFINITY;
  Ending ending = ENDED_ALONE;
  int sent_to_group = 0;

  while (!Reap(supervision, command)) {
    struct signalfd_siginfo details = AwaitSignal(deadline);
    int signal = (int)details.ssi_signo;
    bool timed_out = signal == 0;
    if (signal == SIGCHLD)
      continue;
    if (timed_out || signal == RELEASE_SIGNAL ||
        (signal == RELAY_SIGNAL && !supervision->job.forwards_signals)) {
      supervision->outcome.timed_out = timed_out;
      kill(command, SIGKILL);
      deadline = INFINITY;
      ending = ENDED_BY_FORCE;
      continue;
    }

    // Ctrl-C goes to the whole process group, and the command must not get it a second time.
    ending = MAX(ending, ENDED_AFTER_SIGNAL);
    if (signal == RELAY_SIGNAL && details.ssi_int != sent_to_group)
      kill(command, details.ssi_int);
    sent_to_group = signal;
  }
  return ending;
}

// Orphans count too: a compiler driver that is interrupted does not wait for its linker.
static void MeasureChildren(Outcome *outcome) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  outcome->wall_seconds = round(outcome->wall_seconds * G_USEC_PER_SEC) / G_USEC_PER_SEC;
  outcome->system_seconds = Seconds(usage.ru_stime) - Seconds(setup.ru_stime);
  outcome->cpu_seconds =
      Seconds(usage.ru_utime) - Seconds(setup.ru_utime) + outcome->system_seconds;
  outcome->page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt - setup.ru_minflt);
  outcome->voluntary_switches = (uint64_t)(usage.ru_nvcsw - setup.ru_nvcsw);
  outcome->peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
}

static void EndLeftovers(Supervision *supervision, Ending ending) {
  const Job *job = &supervision->job;
  Outcome *outcome = &supervision->outcome;
  if (ending == ENDED_AFTER_SIGNAL && job->forwards_signals)
    AwaitChildren(GRACE_SECONDS);
  if (ending != ENDED_ALONE) {
    KillDescendants();
    return;
  }
  if (job->hashes_output && !job->keeps_processes && HasChildren()) {
    AwaitChildren(PART_FOR_STRAGGLERS * outcome->wall_seconds);
    outcome->wall_seconds = ReadSeconds() - start;
  }
  outcome->left_processes = HasChildren();
  if (!job->keeps_processes && (job->captures || !job->forwards_signals))
    KillDescendants();
}

// A stopped supervisor is how the caller learns that the command is done.
static void KeepProcesses(void) {
  raise(SIGSTOP);
  while (AwaitSignal(INFINITY).ssi_signo != (uint32_t)RELEASE_SIGNAL)
    HasChildren();
  KillDescendants();
}

static void Supervise(Supervision *supervision, char **arguments) {
  prctl(PR_SET_NAME, SUPERVISOR_NAME);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, there would be nothing to wait for
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, RELEASE_SIGNAL);
  if (getppid() != supervision->caller)
    return;

  for (; strcmp(*arguments, "--") != 0; arguments++)
    putenv(*arguments);
  signals = OpenSignals();
  bool is_ready = signals >= 0 && (!supervision->job.hashes_output || OpenDrains());
  pid_t command = is_ready ? StartCommand(supervision, arguments + 1) : -1;
  if (command < 0) {
    supervision->start_error = errno;
    return;
  }

  EndLeftovers(supervision, AwaitCommand(supervision, command));
  if (supervision->job.hashes_output)
    FinishDrains(&supervision->outcome);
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
  if (supervision->job.keeps_processes && supervision->outcome.left_processes)
    KeepProcesses();
  _exit(EXIT_SUCCESS);
}
