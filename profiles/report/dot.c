// The graph of who calls whom, in Graphviz's language. Its times are measured if the profile has
// stacks; if they are gprof's estimates, edges are dashed and figures start with "≈".
#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/report/formats.h"
#include "profiles/report/palette.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"

enum { NAME_WIDTH = 200 };

#define HEAVIEST_PEN 3.5

// Graphviz reads backslash escapes and HTML entities in a label.
static void AppendLabelText(GString *out, const char *text) {
  g_autofree char *printable = ShortenName(text, NAME_WIDTH);
  for (const char *at = printable; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\')
      g_string_append_c(out, '\\');
    g_string_append_len(out, *at == '&' ? "&amp;" : at, *at == '&' ? -1 : 1);
  }
}

static const char *EstimateSign(const Profile *profile) {
  return profile->total_basis == BASIS_ESTIMATED ? "≈" : "";
}

static void AppendNode(GString *out, const Profile *profile, const Row *function) {
  Colour colour = ColourOf(function->name);
  g_autofree char *label = FunctionLabel(function);
  g_autofree char *total = FormatShare(ShareOf(profile, function->total_seconds));
  g_autofree char *self = FormatShare(ShareOf(profile, function->self_seconds));
  g_string_append_printf(out, "  f%u [label=\"", function->id);
  AppendLabelText(out, label);
  if (!isnan(ShareOf(profile, function->total_seconds)))
    g_string_append_printf(out, "\\n%s%s (self %s)", EstimateSign(profile), total, self);
  else if (ShareOf(profile, function->self_seconds) > 0)
    g_string_append_printf(out, "\\n(self %s)", self);
  g_string_append_printf(out, "\", fillcolor=\"%s\", fontcolor=\"%s\"];\n", colour.fill,
                         colour.ink);
}

static void AppendEdge(GString *out, const Profile *profile, const Edge *edge) {
  double share = ShareOf(profile, edge->seconds);
  g_autofree char *percent = FormatShare(share);
  g_autofree char *calls = FormatCount(edge->calls);
  g_string_append_printf(out, "  f%u -> f%u [label=\"", edge->caller, edge->callee);
  if (!isnan(share))
    g_string_append_printf(out, "   %s%s\\l", EstimateSign(profile), percent);
  if (edge->calls != UNKNOWN_COUNT)
    g_string_append_printf(out, "   %s×\\l", calls);
  g_string_append_printf(out, "\", penwidth=%.2f];\n",
                         1 + (HEAVIEST_PEN - 1) * fmin(fmax(share, 0), 1));
}

bool AppendDotReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  const Totals *totals = report->view->totals;
  const Profile *profile = totals->profile;
  g_autofree bool *is_shown = ListShownFunctions(report->view);
  g_autoptr(GArray) edges = ListEdges(profile);
  g_string_append_printf(
      out,
      "// Shares of the run with callees are %s.\n"
      "digraph calls {\n"
      "  graph [bgcolor=transparent, nodesep=0.25, ranksep=0.2];\n"
      "  node [shape=box, style=filled, color=\"#777777\", fontname=Helvetica, "
      "margin=\"0.2,0.07\"];\n"
      "  edge [color=\"#666666\", arrowsize=0.7, fontname=Helvetica, fontsize=12, style=%s];\n",
      BasisName(profile->total_basis),
      profile->total_basis == BASIS_ESTIMATED ? "dashed" : "solid");
  FOR_EACH (Row, function, totals->functions)
    if (is_shown[function->id])
      AppendNode(out, profile, function);
  FOR_EACH (Edge, edge, edges)
    if (is_shown[edge->caller] && is_shown[edge->callee])
      AppendEdge(out, profile, edge);
  if (report->view->functions->len < totals->functions->len)
    g_string_append_printf(out, "  label=\"%u of %u functions, and only the calls among them\";\n",
                           report->view->functions->len, totals->functions->len);
  g_string_append(out, "}\n");
  return true;
}
