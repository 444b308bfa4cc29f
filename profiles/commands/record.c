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

typedef struct {
  const char *mode;
  const char *output;
  char **command;
} Request;

static const struct argp_option options[] = {
    {"mode", 'm', "MODE", 0, "how to record; the program must be built for it", 0},
    {"output", 'o', "PROFILE", 0, "where to save the profile", 0},
    {0},
};

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  Request *request = state->input;
  switch (key) {
  case 'm':
    request->mode = ChooseMode(value)->name;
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
    .doc = "Run a program that 'atpos-prof cc' built, and save its profile. The program's input, "
           "output and exit status pass through.\v" MODES_HELP "\nExample:\n"
           "  atpos-prof record --mode light -o demo.json -- ./demo input.txt",
};

// Found out now, this does not cost a long run.
static bool CheckOutput(const Request *request, GError **error) {
  const char *path = request->output;
  g_autofree char *program = g_find_program_in_path(request->command[0]);
  g_autofree char *real_program = program ? realpath(program, NULL) : NULL;
  g_autofree char *real_path = realpath(path, NULL);
  if (real_path && g_strcmp0(real_path, real_program) == 0)
    return SetError(error, "%s: the profile would replace the program", path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return SetError(error, "%s: %s", path, g_strerror(EISDIR));
  g_autofree char *folder = g_path_get_dirname(path);
  return g_str_equal(path, "-") || access(path, F_OK) == 0 || access(folder, W_OK) == 0 ||
         SetError(error, "%s: %s", path, g_strerror(errno));
}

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
  Request request = {.mode = DEFAULT_MODE};
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);
  if (!request.command)
    UsageError("give the command to record");
  if (!request.output)
    UsageError("say where to save the profile, with -o PROFILE");
  g_autoptr(GError) error = NULL;
  if (!CheckOutput(&request, &error))
    return ReportError(error);

  Job job = {.arguments = (const char *const *)request.command, .forwards_signals = true};
  Outcome outcome;
  PostponeEndingSignals();
  g_autoptr(Profile) profile = RecordAnyOutcome(request.mode, &job, &outcome, &error);
  bool is_saved = profile && SaveProfile(profile, request.output, &error);
  if (is_saved)
    PrintWarnings(profile);
  int status = is_saved ? outcome.exit_status : ReportError(error);
  if (outcome.signal || late_signal)
    DieOf(outcome.signal ? outcome.signal : late_signal);
  return status;
}
