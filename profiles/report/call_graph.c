// Writes Graphviz's language, and has `dot` draw it.
#include "profiles/report/call_graph.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/order.h"
#include "profiles/report/formats.h"
#include "profiles/report/page.h"
#include "profiles/report/palette.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/error.h"
#include "profiles/support/names.h"
#include "profiles/support/process.h"

EMBED_FILE(call_graph_html, "profiles/report/call_graph.html");

enum { PAGE_FUNCTIONS = 16, PAGE_EDGES = 48, PAGE_NAME_WIDTH = 40, EXPORT_NAME_WIDTH = 200 };
enum { DOT_SECONDS = 60 };

// What takes less of the run than this is left out of a page's graph.
#define LEAST_SHARE 0.005
#define HEAVIEST_PEN 3.5

// Graphviz reads backslash escapes and HTML entities in a label.
static void AppendLabelText(GString *out, const char *text, size_t width) {
  g_autofree char *printable = ShortenName(text, width);
  for (const char *at = printable; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\')
      g_string_append_c(out, '\\');
    g_string_append_len(out, *at == '&' ? "&amp;" : at, *at == '&' ? -1 : 1);
  }
}

static bool IsMarked(const CallGraph *graph, const Row *function) {
  return graph->marked != NULL && g_strv_contains(graph->marked, function->name);
}

static const char *EstimateSign(const Profile *profile) {
  return profile->total_basis == BASIS_ESTIMATED ? "≈" : "";
}

// A cut gprof listing may have no line for a function, and yet show heavy calls from it.
static double *WeighFunctions(const Totals *totals, GArray *edges) {
  double *weights = NEW_ZEROED(double, totals->functions->len);
  FOR_EACH (Row, function, totals->functions)
    weights[function->id] = fmax(fmax(function->total_seconds, function->self_seconds), 0);
  FOR_EACH (Edge, edge, edges) {
    weights[edge->caller] = fmax(weights[edge->caller], edge->seconds);
    weights[edge->callee] = fmax(weights[edge->callee], edge->seconds);
  }
  return weights;
}

static int CompareWeights(const void *left, const void *right, void *all_weights) {
  const double *weights = all_weights;
  return LargerTimeFirst(weights[((const Row *)left)->id], weights[((const Row *)right)->id]);
}

static bool *ChooseFunctions(const CallGraph *graph, GArray *edges) {
  g_autofree double *weights = WeighFunctions(graph->totals, edges);
  g_autoptr(GArray) ranking = g_array_copy(graph->totals->functions);
  g_array_sort_with_data(ranking, CompareWeights, weights);
  bool *is_shown = NEW_ZEROED(bool, ranking->len);
  size_t rank = 0;
  FOR_EACH (Row, function, ranking) {
    bool is_slight = ShareOf(graph->totals->profile, weights[function->id]) < LEAST_SHARE;
    is_shown[function->id] = (rank++ < PAGE_FUNCTIONS && !is_slight) || IsMarked(graph, function);
  }
  return is_shown;
}

static void AppendNode(GString *out, const CallGraph *graph, const Row *function) {
  const Profile *profile = graph->totals->profile;
  Colour colour = ColourOf(function->name);
  g_autofree char *label = FunctionLabel(function);
  g_autofree char *total = FormatShare(ShareOf(profile, function->total_seconds));
  g_autofree char *self = FormatShare(ShareOf(profile, function->self_seconds));
  g_string_append_printf(out, "  f%u [label=\"", function->id);
  AppendLabelText(out, label, graph->is_shown != NULL ? EXPORT_NAME_WIDTH : PAGE_NAME_WIDTH);
  if (!isnan(ShareOf(profile, function->total_seconds)))
    g_string_append_printf(out, "\\n%s%s (self %s)", EstimateSign(profile), total, self);
  else if (ShareOf(profile, function->self_seconds) > 0)
    g_string_append_printf(out, "\\n(self %s)", self);
  g_string_append_printf(
      out, "\", fillcolor=\"%s\", fontcolor=\"%s\"%s];\n", colour.fill, colour.ink,
      IsMarked(graph, function) ? ", class=\"marked\", peripheries=2, penwidth=3, color=\"#b2182b\""
                                : "");
}

// `tail` is 'f' for an arrow from a function, and 'o' for one from the callee's other callers.
static void AppendEdge(GString *out, const Profile *profile, char tail, const Edge *edge) {
  double share = ShareOf(profile, edge->seconds);
  g_autofree char *percent = FormatShare(share);
  g_autofree char *calls = FormatCount(edge->calls);
  g_string_append_printf(out, "  %c%u -> f%u [label=\"", tail, edge->caller, edge->callee);
  if (!isnan(share))
    g_string_append_printf(out, "   %s%s\\l", EstimateSign(profile), percent);
  if (edge->calls != UNKNOWN_COUNT)
    g_string_append_printf(out, "   %s×\\l", calls);
  g_string_append_printf(out, "\", penwidth=%.2f];\n",
                         1 + (HEAVIEST_PEN - 1) * fmin(fmax(share, 0), 1));
}

// What is known of one function's callers, once its arrows are drawn.
typedef struct {
  uint32_t drawn, others;
  uint64_t drawn_calls;
  double other_seconds;
} Callers;

// One more arrow stands for the callers that have none, so that a function's arrows add up to its
// calls. That includes callers that the profile does not name, as in a cut gprof listing.
static void AppendOtherCallers(GString *out, const Profile *profile, const Row *function,
                               Callers callers) {
  bool has_more_calls = function->calls != UNKNOWN_COUNT && function->calls > callers.drawn_calls;
  if (callers.others == 0 && (callers.drawn == 0 || !has_more_calls))
    return;
  g_autofree char *label =
      callers.others == 0
          ? g_strdup("unnamed callers")
          : g_strdup_printf("%u other caller%s", callers.others, callers.others > 1 ? "s" : "");
  g_string_append_printf(out, "  o%u [label=\"%s\", shape=plaintext, style=\"\", fontsize=12];\n",
                         function->id, label);
  // Callers that call each other would count the same time twice.
  double seconds = callers.other_seconds > function->total_seconds ? function->total_seconds
                                                                   : callers.other_seconds;
  AppendEdge(out, profile, 'o',
             &(Edge){function->id, function->id,
                     has_more_calls ? function->calls - callers.drawn_calls : UNKNOWN_COUNT,
                     callers.others > 0 ? seconds : NAN});
}

static void AppendEdges(GString *out, const CallGraph *graph, GArray *edges, const bool *is_shown) {
  const Totals *totals = graph->totals;
  size_t edges_left = graph->is_shown != NULL ? SIZE_MAX : PAGE_EDGES;
  g_autofree Callers *all_callers = NEW_ZEROED(Callers, totals->functions->len);
  FOR_EACH (Edge, edge, edges) {
    Callers *callers = &all_callers[edge->callee];
    if (is_shown[edge->caller] && is_shown[edge->callee] && edges_left > 0) {
      AppendEdge(out, totals->profile, 'f', edge);
      edges_left--;
      callers->drawn++;
      callers->drawn_calls = AddCounts(callers->drawn_calls, edge->calls);
    } else {
      callers->other_seconds =
          AddTimes(callers->others++ > 0 ? callers->other_seconds : NAN, edge->seconds);
    }
  }
  FOR_EACH (Row, function, totals->functions)
    if (is_shown[function->id] && !graph->is_export)
      AppendOtherCallers(out, totals->profile, function, all_callers[function->id]);
}

// Returns the number of functions drawn.
static size_t AppendDotGraph(GString *out, const CallGraph *graph) {
  const Profile *profile = graph->totals->profile;
  g_autoptr(GArray) edges = ListEdges(profile);
  g_autofree bool *chosen = graph->is_shown == NULL ? ChooseFunctions(graph, edges) : NULL;
  const bool *is_shown = graph->is_shown != NULL ? graph->is_shown : chosen;

  // Graphviz numbers the elements of each SVG from 1, under the graph's id.
  static unsigned graph_count;
  g_string_append_printf(
      out,
      "// Shares of the run with callees are %s.\n"
      "digraph calls {\n"
      "  graph [id=\"calls%u\", bgcolor=transparent, nodesep=0.25, ranksep=0.2];\n"
      "  node [shape=box, style=filled, color=\"#777777\", fontname=Helvetica, "
      "margin=\"0.2,0.07\"];\n"
      "  edge [color=\"#666666\", arrowsize=0.7, fontname=Helvetica, fontsize=12, style=%s];\n",
      BasisName(profile->total_basis), ++graph_count,
      profile->total_basis == BASIS_ESTIMATED ? "dashed" : "solid");
  size_t drawn = 0;
  FOR_EACH (Row, function, graph->totals->functions) {
    if (is_shown[function->id]) {
      AppendNode(out, graph, function);
      drawn++;
    }
  }
  AppendEdges(out, graph, edges, is_shown);
  if (graph->is_export && drawn < graph->totals->functions->len)
    g_string_append_printf(out, "  label=\"%zu of %u functions, and only the calls among them\";\n",
                           drawn, graph->totals->functions->len);
  g_string_append(out, "}\n");
  return drawn;
}

// The source goes through a file in memory, which no interruption can leave behind.
static char *RunDot(const char *source, GError **error) {
  int file = memfd_create("graph.dot", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
  Job job = {.arguments = (const char *[]){"dot", "-Tsvg", path, NULL},
             .timeout_seconds = DOT_SECONDS};
  g_autofree char *svg = NULL;
  if (file >= 0 && dprintf(file, "%s", source) >= 0)
    svg = ReadJobOutput(&job, error);
  else
    SetError(error, "%s", g_strerror(errno));
  if (file >= 0)
    close(file);

  const char *element = svg != NULL ? strstr(svg, "<svg width=\"") : NULL;
  if (svg != NULL && element == NULL)
    SetError(error, "it wrote no SVG");
  if (element == NULL)
    g_prefix_error(error, "dot, from Debian's package graphviz, failed: ");
  return g_strdup(element);
}

bool AppendCallGraph(GString *out, const CallGraph *graph, GError **error) {
  g_autoptr(GString) source = g_string_new(NULL);
  size_t drawn = AppendDotGraph(source, graph);
  g_autofree char *svg = RunDot(source->str, error);
  if (svg == NULL)
    return false;
  const char *digits = strchr(svg, '"') + 1;
  g_autofree char *width = g_strndup(digits, strspn(digits, "0123456789"));
  Basis basis = graph->totals->profile->total_basis;
  g_autofree char *caption = g_strdup_printf(
      "%zu of %u functions are drawn. Shares of the run, with callees, are %s%s. × counts calls.",
      drawn, graph->totals->functions->len, BasisName(basis),
      basis == BASIS_ESTIMATED ? ": gprof divides a function's time among its callers by call count"
                               : " on real stacks");
  FILL_SLOTS(out, call_graph_html, {"width", width}, {"svg", svg}, {"caption", caption});
  return true;
}

bool AppendDotReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  g_autofree bool *is_shown = ListShownFunctions(report->view);
  AppendDotGraph(out, &(CallGraph){report->view->totals, .is_shown = is_shown, .is_export = true});
  return true;
}
