// atpos-prof record: runs a program and saves its profile.
#include "profiles/record/record.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/commands/commands.h"
#include "profiles/record/modes.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/text.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_RUNS = 10000 };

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
    {0},
};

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
  bool is_saved = profile && SaveProfile(profile, request.output, &error);
  if (is_saved)
    PrintWarnings(profile);
  int status = is_saved ? outcome.exit_status : ReportError(error);
  if (outcome.signal || late_signal)
    DieOf(outcome.signal ? outcome.signal : late_signal);
  return status;
}
