// The caller's side of running a command. supervisor.c is the other.
#include "profiles/support/process.h"

#include "profiles/support/arrays.h"
#include "profiles/support/scratch.h"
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

typedef struct {
  Channels channels;
  volatile pid_t process; // 0 unless it is at work
  int failure;            // an errno, or 0
} Supervisor;

static Supervisor *volatile supervisors;
static volatile size_t supervisor_count;
static volatile sig_atomic_t interruption;

// glibc passes main's arguments to constructors too.
__attribute__((constructor)) static void BeforeMain(int count, char **arguments) {
  SuperviseIfAsked(count, arguments);
}

static void Relay(int signal) {
  int saved_errno = errno;
  interruption = signal;
  for (size_t i = 0; i < supervisor_count; i++)
    if (supervisors[i].process > 0)
      sigqueue(supervisors[i].process, RELAY_SIGNAL, (union sigval){.sival_int = signal});
  errno = saved_errno;
}

GStrv ConcatWords(const void *const *lists, size_t count) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (size_t i = 0; i < count; i++)
    if (lists[i] != NULL)
      g_strv_builder_addv(builder, (const char **)lists[i]);
  return g_strv_builder_end(builder);
}

// Never one of the standard streams, which the caller may have closed.
static int OpenChannel(void) {
  int lowest = memfd_create("atpos", MFD_CLOEXEC);
  int channel = lowest < 0 ? lowest : fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (lowest >= 0)
    close(lowest);
  return channel;
}

char *QuoteWords(const char *const *words) {
  const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./=_:@%{}";
  GString *text = g_string_new(NULL);
  for (; *words != NULL; words++) {
    bool is_plain = **words != '\0' && (*words)[strspn(*words, plain)] == '\0';
    g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
    g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", word);
  }
  return g_string_free(text, false);
}

// Returns an errno, or 0. The supervisor inherits the mask, in which every signal is blocked.
static int StartSupervisor(const Job *job, const sigset_t *signal_mask, Supervisor *supervisor) {
  Channels channels = supervisor->channels;
  Supervision supervision = {.job = *job, .caller = getpid(), .signal_mask = *signal_mask};
  if (channels.errors < 0 || write(channels.supervision, &supervision, sizeof supervision) < 0)
    return errno;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channels.supervision, channels.supervision);
  if (job->captures) {
    posix_spawn_file_actions_adddup2(&actions, channels.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channels.errors, STDERR_FILENO);
  }
  if (job->captures || job->input)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, job->input ? job->input : "/dev/null",
                                     O_RDONLY, 0);
  if (job->directory)
    posix_spawn_file_actions_addchdir_np(&actions, job->directory);
  g_autofree char *descriptor = g_strdup_printf("%d", channels.supervision);
  g_auto(GStrv) arguments =
      CONCAT_WORDS(WORDS(SUPERVISOR_NAME, descriptor), job->settings, WORDS("--"), job->arguments);
  pid_t process = 0;
  int failure = posix_spawn(&process, "/proc/self/exe", &actions, NULL, arguments, environ);
  supervisor->process = failure ? 0 : process;
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// Returns an errno, or 0.
static int AwaitSupervisor(const Job *job, Supervisor *supervisor, Outcome *outcome) {
  pid_t process = supervisor->process;
  int status = 0;
  while (waitpid(process, &status, job->keeps_processes ? WUNTRACED : 0) < 0 && errno == EINTR)
    continue;
  supervisor->process = 0;
  if (WIFSTOPPED(status)) {
    kill(process, SIGCONT);
    ReleaseAtEnd(process, RELEASE_SIGNAL);
  }
  Supervision supervision;
  if (pread(supervisor->channels.supervision, &supervision, sizeof supervision, 0) < 0)
    return errno;
  *outcome = supervision.outcome;
  return supervision.finished ? supervision.start_error : ECANCELED;
}

// Relays the ending signals until all supervisors are done. An ignored signal stays ignored.
static void RunSupervised(const Job *jobs, size_t count, Outcome *outcomes) {
  sigset_t all;
  sigset_t signal_mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &signal_mask);
  interruption = 0;
  struct sigaction previous[G_N_ELEMENTS(ending_signals)];
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    sigaction(ending_signals[i], NULL, &previous[i]);
    if (previous[i].sa_handler != SIG_IGN)
      sigaction(ending_signals[i], &(struct sigaction){.sa_handler = Relay}, NULL);
  }
  for (size_t i = 0; i < count; i++) {
    supervisors[i].channels = (Channels){OpenChannel(), OpenChannel(), OpenChannel()};
    supervisors[i].failure = StartSupervisor(&jobs[i], &signal_mask, &supervisors[i]);
  }
  supervisor_count = count;
  pthread_sigmask(SIG_SETMASK, &signal_mask, NULL);
  for (size_t i = 0; i < count; i++)
    if (!supervisors[i].failure)
      supervisors[i].failure = AwaitSupervisor(&jobs[i], &supervisors[i], &outcomes[i]);
  supervisor_count = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    sigaction(ending_signals[i], &previous[i], NULL);
}

static char *ReadCaptured(int file, size_t *length) {
  size_t size = (size_t)CLAMP(lseek(file, 0, SEEK_END), 0, MAX_CAPTURED_BYTES);
  char *text = g_malloc(size + 1);
  ssize_t read = pread(file, text, size, 0);
  *length = (size_t)MAX(read, 0);
  text[*length] = '\0';
  return text;
}

static const char *NameOf(const Job *job) {
  return job->name != NULL ? job->name : job->arguments[0];
}

static void CloseChannels(const Job *job, Channels channels, Outcome *outcome) {
  if (job->captures && !job->hashes_output)
    outcome->output = ReadCaptured(channels.output, &outcome->output_bytes);
  if (job->captures)
    outcome->errors = ReadCaptured(channels.errors, &(size_t){0});
  close(channels.supervision);
  close(channels.output);
  close(channels.errors);
}

bool RunJobs(const Job *jobs, size_t count, Outcome *outcomes, GError **error) {
  memset(outcomes, 0, count * sizeof *outcomes);
  g_autofree Supervisor *all = supervisors = NEW_ZEROED(Supervisor, count);
  RunSupervised(jobs, count, outcomes);
  bool have_started = true;
  for (size_t i = 0; i < count; i++) {
    CloseChannels(&jobs[i], all[i].channels, &outcomes[i]);
    outcomes[i].interruption = interruption;
    if (all[i].failure && have_started)
      g_set_error(error, PROCESS_ERROR, PROCESS_ERROR_START, "cannot run %s: %s", NameOf(&jobs[i]),
                  g_strerror(all[i].failure));
    have_started &= !all[i].failure;
  }
  if (interruption && !jobs->forwards_signals)
    raise(interruption);
  return have_started;
}

bool RunJob(const Job *job, Outcome *outcome, GError **error) {
  return RunJobs(job, 1, outcome, error);
}

bool CheckOutcome(const Job *job, const Outcome *outcome, GError **error) {
  const char *name = NameOf(job);
  if (outcome->timed_out) {
    g_set_error(error, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT, "%s was stopped after %g s", name,
                job->timeout_seconds);
    return false;
  }
  if (outcome->exit_status == 0 ||
      (job->allowed_statuses != NULL && job->allowed_statuses[outcome->exit_status]))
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
