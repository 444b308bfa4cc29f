// atpos-prof record: runs a program and saves its profile.
#include "profiles/record/record.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/commands/commands.h"
#include "profiles/import/load.h"
#include "profiles/record/modes.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/scratch.h"
#include "profiles/support/text.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

enum { OPTION_NO_SOURCE = 256 };
enum { MAX_RUNS = 10000 };
enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; // as a shell exits

#define BRIEF_SECONDS 0.1 // of CPU time

typedef struct {
  Recorder recorder;
  const char *output;
  char **command;
} Request;

static const struct argp_option options[] = {
    {"mode", 'm', "MODE", 0,
     "how to record; by default as the program was built, and an ordinary one is sampled", 0},
    {"runs", 'n', "N", 0,
     "run it N times and keep the mean, so that diff can tell a change from noise", 0},
    {"output", 'o', "PROFILE", 0, "where to save the profile", 0},
    {"no-source", OPTION_NO_SOURCE, NULL, 0, "leave out the text of the lines that ran", 0},
    {"pid", 'p', "PID", 0, "print the perf commands that profile a running process", 0},
    {0},
};

// Without --user-callchains, perf asks for the kernel's stacks too, which only root may have.
static void PointToPerf(int process) {
  UsageError(
      "record can only start a program. perf can join a running one, here for 10 s:\n"
      "  perf record -e cpu-clock:u --call-graph dwarf --user-callchains -F 250 -o perf.data "
      "-p %d -- sleep 10\n"
      "  perf script -i perf.data > profile.txt\n"
      "  atpos-prof report profile.txt\n"
      "If perf is denied access, first run: sudo sysctl kernel.perf_event_paranoid=2",
      process);
}

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  Request *request = state->input;
  switch (key) {
  case 'm':
    request->recorder.mode = ChooseMode(value)->name;
    return 0;
  case 'n':
    request->recorder.runs = (unsigned)ParseCountOption("--runs", value, 1, MAX_RUNS);
    return 0;
  case 'o':
    request->output = value;
    return 0;
  case OPTION_NO_SOURCE:
    request->recorder.omits_source = true;
    return 0;
  case 'p':
    PointToPerf((int)ParseCountOption("--pid", value, 1, INT_MAX));
    return 0;
  case ARGP_KEY_ARGS:
    request->command = state->argv + state->next;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {
    .options = options,
    .parser = ParseOption,
    .args_doc = "-o PROFILE -- COMMAND...",
    .doc =
        "Run a program and save its profile. Any dynamically linked program is sampled as it is; "
        "the other modes need one that 'atpos-prof cc' built. The program's input, "
        "output and exit status pass through.\v" MODES_HELP "\nExample:\n"
        "  atpos-prof record -o demo.json -- ./demo input.txt\n"
        "  atpos-prof record --runs 5 -o pipe.json -- sh -c 'sort words | uniq -c'",
};

static volatile sig_atomic_t late_signal;

static void PostponeSignal(int number) {
  late_signal = number;
}

// Ctrl-C pressed twice must not cost the profile that the first one is about to save.
static void PostponeEndingSignals(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    struct sigaction previous;
    if (sigaction(ending_signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
      sigaction(ending_signals[i], &(struct sigaction){.sa_handler = PostponeSignal}, NULL);
  }
}

static void PrintWarnings(const Profile *profile) {
  for (guint i = 0; i < profile->warnings->len; i++) {
    g_autofree char *warning = PrintableText(profile->warnings->pdata[i]);
    fprintf(stderr, "%s: warning: %s\n", program_invocation_name, warning);
  }
}

// A shell ends a loop on Ctrl-C only if its child died of the signal.
static void DieOf(int number) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(number, SIG_DFL);
  raise(number);
}

// A mistyped command fails at once, and its profile must not replace that of a real run.
static bool IsBetterKept(const char *path, const Profile *profile, const Outcome *outcome) {
  if (outcome->exit_status == 0 || profile->cpu_seconds > BRIEF_SECONDS ||
      !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return false;
  g_autoptr(Profile) old = LoadProfile(path, NULL, NULL);
  return outcome->exit_status == NOT_EXECUTABLE || outcome->exit_status == NOT_FOUND ||
         (old && old->cpu_seconds > profile->cpu_seconds + BRIEF_SECONDS / 2);
}

int RunRecord(int argc, char **argv) {
  Request request = {.recorder = {.accepts_failure = true, .stop = &late_signal}};
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);
  if (!request.command)
    UsageError("give the command to record");
  if (!request.output)
    UsageError("say where to save the profile, with -o PROFILE");
  g_autoptr(GError) error = NULL;
  Job job = {.arguments = (const char *const *)request.command, .forwards_signals = true};
  if (!CheckOutputPath(request.output, &job, &error))
    return ReportError(error);

  Outcome outcome;
  PostponeEndingSignals();
  g_autoptr(Profile) profile = RecordWithOutcome(&request.recorder, &job, &outcome, &error);
  int status = outcome.exit_status;
  if (profile && IsBetterKept(request.output, profile, &outcome))
    fprintf(stderr, "%s: the command failed at once, so %s is left as it was\n",
            program_invocation_name, request.output);
  else if (profile && SaveProfile(profile, request.output, &error))
    PrintWarnings(profile);
  else
    status = ReportError(error);

  // The last run of a series that was cut short may itself have ended well.
  bool is_short = profile && profile->runs->len < request.recorder.runs;
  int ending = outcome.signal ? outcome.signal : late_signal;
  if (!ending && request.recorder.runs > 1 && status == 0)
    ending = outcome.interruption;
  if (ending)
    DieOf(ending);
  return is_short && status == 0 ? EXIT_FAILURE : status;
}
