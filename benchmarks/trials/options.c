// Reads a Plan from the command line.
#include "benchmarks/trials/options.h"

#include "benchmarks/trials/trial.h"
#include "profiles/support/dispatch.h"

#define MIN_SECONDS 0.001
#define MAX_SECONDS 86400

enum { MAX_RUNS = 10000 };
enum { OPTION_RUNS = 512, OPTION_BUDGET, OPTION_TIMEOUT };

static const struct argp_option options[] = {
    {"runs", OPTION_RUNS, "N", 0, "time each linker up to N times, after a warm-up", 0},
    {"budget", OPTION_BUDGET, "SECONDS", 0, "stop repeating a link that has taken this long in all",
     0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0, "stop a run after this long, and report it as such",
     0},
    {0},
};

GArray *ChooseRows(const char *what, const char *names, GArray *table) {
  if (names == NULL)
    return table;
  guint row_size = g_array_get_element_size(table);
  GArray *chosen = g_array_new(false, false, row_size);
  g_auto(GStrv) list = g_strsplit(*names != '\0' ? names : " ", ",", -1);
  for (char **name = list; *name != NULL; name++) {
    g_array_append_vals(chosen, ChooseRow(what, *name, table->data, table->len, row_size), 1);
    if (g_strv_contains((const char *const *)name + 1, *name))
      UsageError("%s '%s' is named twice", what, *name);
  }
  return chosen;
}

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  Plan *plan = state->input;
  switch (key) {
  case OPTION_RUNS:
    plan->runs = (unsigned)ParseCountOption("--runs", value, 1, MAX_RUNS);
    return 0;
  case OPTION_BUDGET:
    plan->budget_seconds = ParseNumberOption("--budget", value, MIN_SECONDS, MAX_SECONDS);
    plan->least_runs = 0;
    return 0;
  case OPTION_TIMEOUT:
    plan->timeout_seconds = ParseNumberOption("--timeout", value, MIN_SECONDS, MAX_SECONDS);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

const struct argp plan_parser = {.options = options, .parser = ParseOption};
