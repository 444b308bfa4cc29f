// Every command goes through sh, so the two sides pay the same for starting.
#include "profiles/compare/run.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profiles/record/counter.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

static Job ShellJob(const Contest *contest, const char *arguments[4], const char *command) {
  memcpy(arguments, (const char *[]){"/bin/sh", "-c", command, NULL}, 4 * sizeof *arguments);
  return (Job){
      .arguments = arguments, .timeout_seconds = contest->budget_seconds, .captures = true};
}

// A failure is told under the command's own text, and not the shell's name.
static void NoteOutcome(const Job *job, Outcome *outcome, GError *error, Run *run) {
  *run = (Run){outcome->wall_seconds, outcome->cpu_seconds, outcome->peak_bytes, "", ""};
  g_autofree char *name = g_strdup_printf("'%s'", job->arguments[2]);
  Job named = {.arguments = (const char *[]){name, NULL}, .timeout_seconds = job->timeout_seconds};
  if (error == NULL || (error->domain == PROCESS_ERROR && error->code != PROCESS_ERROR_START)) {
    g_clear_error(&error);
    CheckOutcome(&named, outcome, &error);
  }
  if (error != NULL)
    g_snprintf(run->failure, sizeof run->failure, "%s%s", error->message,
               outcome->timed_out ? ", which is the whole --budget" : "");
  g_autofree char *checksum = g_compute_checksum_for_data(
      G_CHECKSUM_SHA256, (const guchar *)outcome->output, outcome->output_bytes);
  if (outcome->output_bytes > 0)
    g_strlcpy(run->checksum, checksum, sizeof run->checksum);
  g_clear_error(&error);
  ClearOutcome(outcome);
}

static void RunShell(const Contest *contest, const char *command, Run *run) {
  const char *arguments[4];
  Job job = ShellJob(contest, arguments, command);
  Outcome outcome;
  GError *error = NULL;
  RunJob(&job, &outcome, &error);
  NoteOutcome(&job, &outcome, error, run);
}

static bool CheckRun(const Run *run, GError **error) {
  return *run->failure == '\0' || SetError(error, "%s", run->failure);
}

static bool Prepare(const Contest *contest, GError **error) {
  Run run = {0};
  if (contest->prepare != NULL)
    RunShell(contest, contest->prepare, &run);
  return *run.failure == '\0' || SetError(error, "--prepare %s", run.failure);
}

const Job *PrepareJob(const Contest *contest, size_t side, GError **error) {
  static const char *arguments[4];
  static Job job;
  job = ShellJob(contest, arguments, contest->sides[side].command);
  return Prepare(contest, error) ? &job : NULL;
}

bool RunInTurn(const Contest *contest, Run runs[SIDES], GError **error) {
  size_t first = g_random_boolean();
  for (size_t turn = 0; turn < SIDES; turn++) {
    size_t side = first ^ turn;
    if (!Prepare(contest, error))
      return false;
    RunShell(contest, contest->sides[side].command, &runs[side]);
    if (!CheckRun(&runs[side], error))
      return false;
  }
  return true;
}

// The kernel switches between the two every few milliseconds, so both meet the same machine.
static pid_t StartOnCore(const Contest *contest, size_t side, int core, Run *run) {
  g_strlcpy(run->failure, "a run was lost: its process could not start, or was killed",
            sizeof run->failure);
  pid_t process = fork();
  if (process != 0)
    return process;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET((size_t)core, &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) == 0)
    RunShell(contest, contest->sides[side].command, run);
  _exit(0);
}

bool RunAtOnce(const Contest *contest, Run runs[SIDES], GError **error) {
  if (!Prepare(contest, error))
    return false;
  size_t bytes = SIDES * sizeof(Run);
  Run *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return SetError(error, "cannot get shared memory: %s", g_strerror(errno));
  int core = sched_getcpu();
  size_t first = g_random_boolean();
  pid_t processes[SIDES];
  for (size_t turn = 0; turn < SIDES; turn++)
    processes[turn] = StartOnCore(contest, first ^ turn, core, &shared[first ^ turn]);
  for (size_t turn = 0; turn < SIDES; turn++)
    if (processes[turn] > 0)
      waitpid(processes[turn], NULL, 0);
  memcpy(runs, shared, bytes);
  munmap(shared, bytes);
  return CheckRun(&runs[BEFORE], error) && CheckRun(&runs[AFTER], error);
}

bool RunCounting(Contest *contest, Run runs[SIDES], GError **error) {
  for (size_t side = 0; side < SIDES; side++) {
    ShowProgress("counting the instructions of %s", contest->sides[side].command);
    const Job *job = PrepareJob(contest, side, error);
    if (job == NULL)
      return false;
    Outcome outcome;
    GError *failure = NULL;
    g_autoptr(Counts) counts = CountJob(job, (Counting){.follows_calls = true}, &outcome, &failure);
    NoteOutcome(job, &outcome, failure, &runs[side]);
    if (!CheckRun(&runs[side], error))
      return false;
    contest->sides[side].profile = ProfileOfCounts(counts);
  }
  return true;
}
