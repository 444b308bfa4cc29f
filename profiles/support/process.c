// The caller's side of running a command. supervisor.c is the other.
#include "profiles/support/process.h"

#include "profiles/support/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_QUOTED_BYTES 2000

// Files in memory, which never fill up and block the command as a pipe would.
typedef struct {
  int supervision;
  int output;
  int errors;
} Channels;

static volatile sig_atomic_t supervisor;
static volatile sig_atomic_t interruption;

// glibc passes main's arguments to constructors too.
__attribute__((constructor)) static void BeforeMain(int count, char **arguments) {
  SuperviseIfAsked(count, arguments);
}

static void Relay(int signal) {
  int saved_errno = errno;
  interruption = signal;
  if (supervisor > 0)
    sigqueue(supervisor, RELAY_SIGNAL, (union sigval){.sival_int = signal});
  errno = saved_errno;
}

GStrv ConcatWords(const void *const *lists, size_t count) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (size_t i = 0; i < count; i++)
    if (lists[i] != NULL)
      g_strv_builder_addv(builder, (const char **)lists[i]);
  return g_strv_builder_end(builder);
}

// Returns an errno, or 0. The supervisor inherits the mask, in which every signal is blocked.
static int StartSupervisor(const Job *job, Channels channels, pid_t *process) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channels.supervision, channels.supervision);
  if (job->captures) {
    posix_spawn_file_actions_adddup2(&actions, channels.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channels.errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (job->directory)
    posix_spawn_file_actions_addchdir_np(&actions, job->directory);
  g_autofree char *descriptor = g_strdup_printf("%d", channels.supervision);
  g_auto(GStrv) arguments =
      CONCAT_WORDS(WORDS(SUPERVISOR_NAME, descriptor), job->settings, WORDS("--"), job->arguments);
  int failure = posix_spawn(process, "/proc/self/exe", &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// Relays the ending signals until the supervisor exits. An ignored signal stays ignored.
static void AwaitSupervisor(pid_t process, const sigset_t *signal_mask) {
  struct sigaction previous[G_N_ELEMENTS(ending_signals)];
  supervisor = process;
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    sigaction(ending_signals[i], NULL, &previous[i]);
    if (previous[i].sa_handler != SIG_IGN)
      sigaction(ending_signals[i], &(struct sigaction){.sa_handler = Relay}, NULL);
  }
  pthread_sigmask(SIG_SETMASK, signal_mask, NULL);
  while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
    continue;
  supervisor = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    sigaction(ending_signals[i], &previous[i], NULL);
}

// Returns an errno, or 0.
static int RunSupervised(const Job *job, Channels channels, Outcome *outcome) {
  Supervision supervision = {.job = *job, .caller = getpid()};
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &supervision.signal_mask);
  interruption = 0;

  pid_t process = 0;
  int failure = write(channels.supervision, &supervision, sizeof supervision) < 0
                    ? errno
                    : StartSupervisor(job, channels, &process);
  if (failure) {
    pthread_sigmask(SIG_SETMASK, &supervision.signal_mask, NULL);
    return failure;
  }
  AwaitSupervisor(process, &supervision.signal_mask);
  if (pread(channels.supervision, &supervision, sizeof supervision, 0) < 0)
    return errno;
  *outcome = supervision.outcome;
  outcome->interruption = interruption;
  return supervision.finished ? supervision.start_error : ECANCELED;
}

static char *ReadCaptured(int file, size_t *length) {
  size_t size = (size_t)CLAMP(lseek(file, 0, SEEK_END), 0, MAX_CAPTURED_BYTES);
  char *text = g_malloc(size + 1);
  ssize_t read = pread(file, text, size, 0);
  *length = (size_t)MAX(read, 0);
  text[*length] = '\0';
  return text;
}

// Never one of the standard streams, which the caller may have closed.
static int OpenChannel(void) {
  int lowest = memfd_create("atpos", MFD_CLOEXEC);
  int channel = lowest < 0 ? lowest : fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (lowest >= 0)
    close(lowest);
  return channel;
}

bool RunJob(const Job *job, Outcome *outcome, GError **error) {
  *outcome = (Outcome){0};
  Channels channels = {OpenChannel(), OpenChannel(), OpenChannel()};
  int failure = channels.errors < 0 ? errno : RunSupervised(job, channels, outcome);
  if (job->captures) {
    outcome->output = ReadCaptured(channels.output, &outcome->output_bytes);
    outcome->errors = ReadCaptured(channels.errors, &(size_t){0});
  }
  close(channels.supervision);
  close(channels.output);
  close(channels.errors);

  if (outcome->interruption && !job->forwards_signals)
    raise(outcome->interruption);
  if (failure)
    g_set_error(error, PROCESS_ERROR, PROCESS_ERROR_START, "cannot run %s: %s", job->arguments[0],
                g_strerror(failure));
  return !failure;
}

bool CheckOutcome(const Job *job, const Outcome *outcome, GError **error) {
  const char *name = job->arguments[0];
  if (outcome->timed_out) {
    g_set_error(error, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT, "%s was stopped after %g s", name,
                job->timeout_seconds);
    return false;
  }
  if (outcome->exit_status == 0)
    return true;

  g_autofree char *cause = outcome->signal
                               ? g_strdup_printf("was killed (%s)", g_strsignal(outcome->signal))
                               : g_strdup_printf("exited with status %d", outcome->exit_status);
  g_autofree char *quote = g_strndup(outcome->errors ? outcome->errors : "", MAX_QUOTED_BYTES);
  g_strchomp(quote);
  g_set_error(error, PROCESS_ERROR, PROCESS_ERROR_FAILED, "%s %s%s%s", name, cause,
              *quote ? ":\n" : "", quote);
  return false;
}

void ClearOutcome(Outcome *outcome) {
  g_clear_pointer(&outcome->output, g_free);
  g_clear_pointer(&outcome->errors, g_free);
}

char *ReadJobOutput(const Job *job, GError **error) {
  Job capturing = *job;
  capturing.captures = true;
  g_auto(Outcome) outcome = {0};
  bool succeeded = RunJob(&capturing, &outcome, error) && CheckOutcome(&capturing, &outcome, error);
  return succeeded ? g_steal_pointer(&outcome.output) : NULL;
}
