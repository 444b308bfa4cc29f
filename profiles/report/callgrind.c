// Callgrind's format, for callgrind_annotate and KCachegrind: each function's own cost, and the
// cost of each of its calls.
#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/report/formats.h"
#include "profiles/report/stacks.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/text.h"

#define BILLION 1e9

// "fn=(7) name" defines a number for the name and "fn=(7)" uses it. Always giving the number also
// keeps a name that starts with a bracket from being read as one.
static void AppendName(GString *out, const char *key, uint32_t id, const char *name,
                       bool *is_defined) {
  g_string_append_printf(out, "%s=(%u)", key, id + 1);
  if (!is_defined[id]) {
    g_autofree char *printable = g_strstrip(PrintableText(name != NULL ? name : ""));
    g_string_append_printf(out, " %s", *printable != '\0' ? printable : "???");
  }
  is_defined[id] = true;
  g_string_append_c(out, '\n');
}

// Costs are whole numbers. If any weight has a fraction, they are billionths of the run instead.
static double ChooseScale(const Totals *totals) {
  FOR_EACH (Row, function, totals->functions)
    if (fmod(ExportWeight(totals->profile, function->self_seconds), 1) != 0)
      return BILLION / fmax(totals->profile->total_seconds, function->self_seconds);
  return 1;
}

typedef struct {
  GString *out;
  const Totals *totals;
  double scale;
  bool *is_module_defined;
  bool *is_function_defined;
} Writer;

static void AppendPlace(const Writer *writer, const char *file_key, const char *function_key,
                        FunctionId id) {
  const Row *function = &g_array_index(writer->totals->functions, Row, id);
  AppendName(writer->out, file_key, function->module_id, function->module,
             writer->is_module_defined);
  AppendName(writer->out, function_key, id, function->name, writer->is_function_defined);
}

static uint64_t CostOf(const Writer *writer, double time) {
  return (uint64_t)round(ExportWeight(writer->totals->profile, time * writer->scale));
}

static void AppendCost(const Writer *writer, FunctionId id, double time) {
  const Profile *profile = writer->totals->profile;
  g_string_append_printf(writer->out, "%u %" G_GUINT64_FORMAT "\n", FunctionAt(profile, id)->line,
                         CostOf(writer, time));
}

static void AppendHeader(const Writer *writer) {
  const Profile *profile = writer->totals->profile;
  uint64_t summary = 0;
  FOR_EACH (Row, function, writer->totals->functions)
    summary = AddCounts(summary, CostOf(writer, function->self_seconds));
  g_string_append_printf(writer->out,
                         "# callgrind format\nversion: 1\ncreator: atpos-prof " ATPOS_VERSION "\n"
                         "desc: Self cost: %s\ndesc: Cost of calls: %s\n"
                         "positions: line\nevents: %s\nsummary: %" G_GUINT64_FORMAT "\n",
                         BasisName(profile->self_basis), BasisName(profile->total_basis),
                         g_str_equal(profile->unit, "seconds") ? "Nanoseconds"
                         : writer->scale == 1                  ? "Ticks"
                                                               : "Billionths",
                         summary);
}

bool AppendCallgrindReport(GString *out, const Report *report, GError **error) {
  const Totals *totals = report->view->totals;
  if (isnan(totals->profile->total_seconds))
    return SetError(error, "this format needs times, and this profile has only counts");
  g_autofree bool *is_module_defined = NEW_ZEROED(bool, totals->modules->len);
  g_autofree bool *is_function_defined = NEW_ZEROED(bool, totals->functions->len);
  Writer writer = {out, totals, ChooseScale(totals), is_module_defined, is_function_defined};
  AppendHeader(&writer);
  FOR_EACH (Row, function, totals->functions) {
    AppendPlace(&writer, "\nfl", "fn", function->id);
    AppendCost(&writer, function->id, function->self_seconds);
  }

  g_autoptr(GArray) edges = ListEdges(totals->profile);
  FOR_EACH (Edge, edge, edges) {
    AppendPlace(&writer, "\nfl", "fn", edge->caller);
    AppendPlace(&writer, "cfi", "cfn", edge->callee);
    // Viewers take a call that was made no times for the caller's own cost, and they add up a
    // function's incoming calls, so its calls to itself must cost nothing.
    uint64_t calls = edge->calls == UNKNOWN_COUNT ? 1 : MAX(edge->calls, 1);
    g_string_append_printf(out, "calls=%" G_GUINT64_FORMAT " %u\n", calls,
                           FunctionAt(totals->profile, edge->callee)->line);
    AppendCost(&writer, edge->caller, edge->caller != edge->callee ? edge->seconds : 0);
  }
  return true;
}
