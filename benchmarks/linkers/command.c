// `atpos bench`: its command line, and the order of its work.
#include <stdlib.h>

#include "benchmarks/commands.h"
#include "benchmarks/linkers/bench.h"
#include "benchmarks/trials/machine.h"
#include "benchmarks/trials/options.h"
#include "benchmarks/trials/results_folder.h"
#include "benchmarks/workload/gen.h"
#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

#define DEFAULT_RUNS 21
#define DEFAULT_BUDGET 10
#define DEFAULT_TIMEOUT 40

// Of a workload's own size. The last is SIZES_IN_SPAN steps from 1.
static const double series_factors[] = {0.1, 0.3, 1, 3, 10};
#define MAX_BENCH_SCALE (MAX_SCALE / 10.0)

enum { OPTION_WORKLOADS = 256, OPTION_LINKERS, OPTION_SCALE, OPTION_MOLD };

static const struct argp_option options[] = {
    {"out", 'o', "DIR", 0, "keep the results and the workloads here (default atpos-bench)", 0},
    {"workloads", OPTION_WORKLOADS, "LIST", 0,
     "run only these, with commas between: generated, hello, duktape, duktape-debug, libstdc++, "
     "libgo, next, back, random, those three with -sections, and the series scales, calls, "
     "own-calls, chain and chain-backwards",
     0},
    {"linkers", OPTION_LINKERS, "LIST", 0, "run only these: back ends, gnu-ld and mold", 0},
    {"mold", OPTION_MOLD, "PATH", 0, "use this mold, and not the one on the PATH", 0},
    {"scale", OPTION_SCALE, "S", 0, "multiply the sizes of all but the real programs by S", 0},
    {0},
};

// clang-format off
static const char help[] =
    "Time the back ends beside GNU ld and mold.\v"
    "The defaults are --runs " G_STRINGIFY(DEFAULT_RUNS) " --budget " G_STRINGIFY(DEFAULT_BUDGET)
    " --timeout " G_STRINGIFY(DEFAULT_TIMEOUT) ". The results are also written to bench.txt, "
    "bench.csv and bench.json. The exit status is 1 if a linker fails or writes a wrong program.\n\n"
    "Example:\n"
    "  atpos bench --workloads hello,duktape --linkers flat,mold";
// clang-format on

typedef struct {
  const char *out;
  const char *workloads;
  const char *linkers;
  const char *mold; // or NULL
  double scale;
  Plan plan;
} BenchRequest;

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  BenchRequest *request = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->plan;
    return 0;
  case 'o':
    request->out = value;
    return 0;
  case OPTION_WORKLOADS:
    request->workloads = value;
    return 0;
  case OPTION_LINKERS:
    request->linkers = value;
    return 0;
  case OPTION_MOLD:
    if (!IsInstalled(value))
      UsageError("--mold %s: there is no such program", value);
    request->mold = value;
    return 0;
  case OPTION_SCALE:
    request->scale = ParseNumberOption("--scale", value, MIN_SCALE, MAX_BENCH_SCALE);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static void NotePeerVersions(GArray *facts, const GArray *linkers) {
  FOR_EACH (Linker, linker, linkers) {
    if (!linker->is_peer)
      continue;
    const char *program = LinkerProgram(linker, &toolchains[TOOLCHAIN_RISCV64]);
    g_autofree char *version = ReadFirstLine(program, "--version", NULL);
    AppendFact(facts, linker->name, version != NULL ? version : "no version; is it installed?");
  }
}

// `smaller` is the trial of a smaller program, or NULL.
static bool RunEntry(BenchEntry *entry, const BenchRequest *request, const GArray *linkers,
                     const char *folder, const Trial *smaller, GError **error) {
  const BenchWorkload *workload = entry->workload;
  entry->missing_packages = MissingPackages(workload);
  if (entry->missing_packages != NULL)
    return true;

  for (size_t i = 0; i < G_N_ELEMENTS(series_factors); i++) {
    double scale = request->scale * series_factors[i];
    if (workload->is_series ? scale < MIN_SCALE : series_factors[i] != 1)
      continue;
    Link link;
    if (!BuildWorkload(workload, folder, workload->size * scale, &link, error))
      return false;
    Trial *trial = StartTrial(&link, linkers, request->plan, smaller);
    g_ptr_array_add(entry->trials, trial);
    smaller = trial;
  }
  FinishTrials(entry->trials);
  // Smaller links end before they can be sampled.
  if (request->scale >= 1)
    RunGates(entry, folder);
  return true;
}

// A run takes minutes, so each part is shown as soon as it is known.
static bool Show(const GString *text, size_t *shown, GError **error) {
  ClearProgress();
  size_t start = *shown;
  *shown = text->len;
  return WriteOutput(NULL, text->str + start, text->len - start, error);
}

static bool RunEntries(Bench *bench, const BenchRequest *request, const GArray *workloads,
                       const GArray *linkers, GString *text, GError **error) {
  g_autofree char *out = realpath(request->out, NULL);
  g_autofree char *folder = g_build_filename(out, "workloads", NULL);
  size_t shown = 0;
  AppendSetting(text, bench);
  if (!Show(text, &shown, error))
    return false;
  // Unless the user chose an order, real programs come from small to large, and a linker that
  // times out on one is spared the rest.
  const Trial *last_real = NULL;
  FOR_EACH (BenchWorkload, workload, workloads) {
    bool is_real = workload->size == 0;
    BenchEntry entry = {
        .workload = workload, .trials = g_ptr_array_new(), .gates = NEW_GARRAY(Gate)};
    if (!RunEntry(&entry, request, linkers, folder, is_real ? last_real : NULL, error))
      return false;
    if (request->workloads == NULL && is_real && entry.trials->len > 0)
      last_real = LargestTrial(&entry);
    g_array_append_val(bench->entries, entry);
    AppendEntry(text, &entry);
    if (!Show(text, &shown, error))
      return false;
  }
  bench->goals = ListGoals(bench);
  AppendGoals(text, bench);
  return Show(text, &shown, error);
}

// One linker's fault does not stop the others from being measured, but it fails the run.
static int ReportFaults(const Bench *bench) {
  int status = EXIT_SUCCESS;
  FOR_EACH (BenchEntry, entry, bench->entries) {
    for (guint i = 0; i < entry->trials->len; i++) {
      g_autoptr(GError) error = NULL;
      if (!CheckTrial(TrialAt(entry->trials, i), &error))
        status = ReportError(error);
    }
  }
  return status;
}

static bool RunAndPublish(Bench *bench, const BenchRequest *request, GError **error) {
  GArray *known_linkers = FindBackEnds(error);
  if (known_linkers == NULL)
    return false;
  AddPeers(known_linkers);
  FOR_EACH (Linker, linker, known_linkers)
    if (request->mold != NULL && g_str_equal(linker->name, "mold"))
      linker->program = request->mold;
  GArray *linkers = ChooseRows("linker", request->linkers, known_linkers);
  GArray *known_workloads =
      g_array_append_vals(NEW_GARRAY(BenchWorkload), bench_workloads, BENCH_WORKLOAD_COUNT);
  GArray *workloads = ChooseRows("workload", request->workloads, known_workloads);

  ResultsFolder folder;
  if (!OpenScratch(error) || !OpenResultsFolder(&folder, request->out, "bench", error))
    return false;
  NotePeerVersions(bench->facts, linkers);
  GString *text = g_string_new(NULL);
  AddResult(&folder, "bench.txt", text);
  if (!RunEntries(bench, request, workloads, linkers, text, error))
    return false;
  AddResult(&folder, "bench.csv", WriteBenchCsv(bench));
  AddResult(&folder, "bench.json", WriteBenchJson(bench));
  return PublishResults(&folder, error);
}

int RunBench(int argc, char **argv) {
  Bench bench = {.command = QuoteInvocation(argc, argv), .entries = NEW_GARRAY(BenchEntry)};
  BenchRequest request = {.out = "atpos-bench",
                          .scale = 1,
                          .plan = {.runs = DEFAULT_RUNS,
                                   .budget_seconds = DEFAULT_BUDGET,
                                   .timeout_seconds = DEFAULT_TIMEOUT}};
  const struct argp_child children[] = {{&plan_parser, 0, "Timing:", 1}, {0}};
  struct argp parser = {options, ParseOption, NULL, help, children, NULL, NULL};
  argp_parse(&parser, argc, argv, 0, NULL, &request);
  bench.plan = request.plan;
  bench.facts = DescribeSetting();

  g_autoptr(GError) error = NULL;
  bool published = RunAndPublish(&bench, &request, &error);
  ClearProgress();
  return published ? ReportFaults(&bench) : ReportError(error);
}
