// Folded stacks, as flamegraph.pl reads them: "main;Link;FindRelocAtPos 205930000000".
#include <math.h>

#include "profiles/report/formats.h"
#include "profiles/report/stacks.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

enum { FRACTION_DIGITS = 9 };

// The format has no escapes. A semicolon would split a name, and flamegraph.pl reads a number at
// the end of one as a second weight.
static char *FrameName(const Row *function) {
  g_autofree char *label = FunctionLabel(function);
  char *name = g_strchomp(g_strdelimit(PrintableText(label), ";", ':'));
  char *space = strrchr(name, ' ');
  if (space != NULL && space[1 + strspn(space + 1, "0123456789.")] == '\0')
    *space = '_';
  return name;
}

bool AppendFoldedReport(GString *out, const Report *report, GError **error) {
  const Totals *totals = report->view->totals;
  const Profile *profile = totals->profile;
  g_auto(GStrv) names = NEW_ZEROED(char *, totals->functions->len + 1);
  g_autofree size_t *frame_bytes = NEW_ZEROED(size_t, totals->functions->len);
  FOR_EACH (Row, function, totals->functions) {
    names[function->id] = FrameName(function);
    frame_bytes[function->id] = strlen(names[function->id]) + 1;
  }
  if (!CheckStacksFit(profile, frame_bytes, error))
    return false;

  g_autoptr(GArray) stack = NEW_GARRAY(FunctionId);
  for (PathId id = 0; id < profile->paths->len; id++) {
    double weight = ExportWeight(profile, PathAt(profile, id)->self_seconds);
    if (weight == 0)
      continue;
    ReadStack(profile, id, stack);
    FOR_EACH (FunctionId, function, stack)
      g_string_append_c(g_string_append(out, names[*function]), ';');
    g_string_truncate(out, out->len - 1);
    // flamegraph.pl reads a fraction, but no exponent.
    int decimals = weight == floor(weight) ? 0 : MAX(FRACTION_DIGITS - (int)log10(weight), 0);
    g_string_append_printf(out, " %.*f\n", decimals, weight);
  }
  return true;
}
