// A whole run's time can hide a quadratic that is still small. So the fast back ends also go
// through the profiler's gate, which fits each function by itself.
#include "benchmarks/linkers/bench.h"
#include "profiles/support/arrays.h"
#include "profiles/support/files.h"
#include "profiles/support/json.h"
#include "profiles/support/process.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// The sizes that the linker finished, with commas between; NULL if there are fewer than three. A
// fourth tells a step from a start-up cost beside a steep power.
static char *ListSizes(const BenchEntry *entry, const char *linker, guint most) {
  g_autoptr(GString) sizes = g_string_new(NULL);
  guint count = 0;
  for (; count < most && FindMeasured(TrialAt(entry->trials, count), linker) != NULL; count++)
    g_string_append_printf(sizes, ",%.10g", TrialAt(entry->trials, count)->link.size);
  return count > SIZES_IN_SPAN ? g_strdup(sizes->str + 1) : NULL;
}

static char *TextAt(const json_t *object, const char *key) {
  return g_strdup(json_string_value(json_object_get(object, key)));
}

static Gate RunGate(const BenchEntry *entry, const Linker *linker, const char *folder,
                    guint most_sizes) {
  Gate gate = {.linker = linker->name};
  g_autofree char *sizes = ListSizes(entry, linker->name, most_sizes);
  if (sizes == NULL) {
    gate.finding = g_strdup("It finished fewer than three sizes.");
    return gate;
  }
  ShowProgress("%s: fitting the functions of %s", entry->workload->name, linker->name);
  g_autofree char *profiler = InstalledPath("bin/atpos-prof");
  // Counting instructions is slow, and without it the gate may be unable to tell.
  g_autofree char *budget = g_strdup_printf("%g", 20 * LargestTrial(entry)->plan.budget_seconds);
  g_autofree char *output = ScratchPath("gated");
  g_autofree char *inputs = g_strdup_printf("@%s-{n}/link.rsp", entry->workload->name);
  // With more threads, the time that they spend waiting for each other would be fitted too.
  Job job = {.arguments =
                 (const char *[]){profiler, "growth", "--sizes", sizes, "--max-exponent",
                                  G_STRINGIFY(MOST_EXPONENT), "--budget", budget, "--format=json",
                                  "--", linker->program, "--threads=1", "-o", output, inputs, NULL},
             .directory = folder,
             .captures = true};

  // A gate that is missed, or cannot tell, fails but still gives its answer.
  g_auto(Outcome) outcome = {0};
  g_autoptr(GError) error = NULL;
  json_auto_t *answer = RunJob(&job, &outcome, &error) ? json_loads(outcome.output, 0, NULL) : NULL;
  gate.verdict = TextAt(answer, "verdict");
  if (gate.verdict != NULL)
    gate.finding = TextAt(answer, "finding");
  else if (error != NULL || !CheckOutcome(&job, &outcome, &error))
    gate.finding = g_strdup(error->message);
  return gate;
}

void RunGates(BenchEntry *entry, const char *folder) {
  FOR_EACH (Timing, timing, LargestTrial(entry)->timings) {
    if (!HasGrowthGoal(entry, timing->linker->name))
      continue;
    // valgrind can take minutes over the last size, so that one only settles a doubt.
    Gate gate = RunGate(entry, timing->linker, folder, entry->trials->len - 1);
    if (g_strcmp0(gate.verdict, "unclear") == 0) {
      g_free(gate.verdict);
      g_free(gate.finding);
      gate = RunGate(entry, timing->linker, folder, entry->trials->len);
    }
    g_array_append_val(entry->gates, gate);
  }
}
