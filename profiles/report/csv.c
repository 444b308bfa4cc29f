// CSV cells, and the report of functions made of them.
#include "profiles/report/csv.h"

#include <math.h>

#include "profiles/analysis/join.h"
#include "profiles/report/formats.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

#define FORMULA_STARTS "=+-@"

static void StartCell(GString *out) {
  if (out->len > 0 && out->str[out->len - 1] != '\n')
    g_string_append_c(out, ',');
}

void AppendCsvText(GString *out, const char *text) {
  g_autofree char *printable = PrintableText(text != NULL ? text : "");
  g_autoptr(GString) cell = g_string_new(printable);
  if (strspn(printable + strspn(printable, " "), FORMULA_STARTS) > 0)
    g_string_prepend_c(cell, '\'');
  gsize start = out->len;
  StartCell(out);

  // Spreadsheets in much of Europe split at semicolons. An empty first cell has to show.
  if (strpbrk(cell->str, ",;\"") == NULL && (cell->len > 0 || out->len > start)) {
    g_string_append(out, cell->str);
    return;
  }
  g_string_append_c(out, '"');
  for (const char *at = cell->str; *at != '\0'; at++)
    g_string_append_len(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
  g_string_append_c(out, '"');
}

void AppendCsvCount(GString *out, uint64_t count) {
  StartCell(out);
  if (count != UNKNOWN_COUNT)
    g_string_append_printf(out, "%" G_GUINT64_FORMAT, count);
}

void AppendCsvNumber(GString *out, double number) {
  StartCell(out);
  if (isfinite(number))
    g_string_append_printf(out, "%.12g", number);
}

// Columns that few profiles need come last, and only where they are needed.
static bool HasMangledNames(const Totals *totals) {
  FOR_EACH (Row, function, totals->functions)
    if (!g_str_equal(function->name, function->symbol))
      return true;
  return false;
}

bool AppendCsvReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  const Profile *profile = report->view->totals->profile;
  bool is_joined = GetFact(profile, CALLS_FROM_FACT) != NULL;
  bool has_system = !isnan(SumRun(profile).system_seconds);
  bool is_mangled = HasMangledNames(report->view->totals);
  g_string_append_printf(
      out,
      "name,module,calls,self_seconds,total_seconds,share,blocked_seconds,errors,"
      "collisions,allocations,bytes,unit,self_basis,total_basis%s%s%s\n",
      is_joined ? ",self_seconds_per_call,total_seconds_per_call" : "",
      is_mangled ? ",demangled_name" : "", has_system ? ",system_seconds" : "");
  FOR_EACH (Row, function, report->view->functions) {
    AppendCsvText(out, function->symbol);
    AppendCsvText(out, function->module);
    AppendCsvCount(out, function->calls);
    AppendCsvNumber(out, function->self_seconds);
    AppendCsvNumber(out, function->total_seconds);
    AppendCsvNumber(out, ShareOf(profile, function->self_seconds));
    AppendCsvNumber(out, function->blocked_seconds);
    AppendCsvCount(out, function->errors);
    AppendCsvCount(out, function->collisions);
    AppendCsvCount(out, function->allocations);
    AppendCsvCount(out, function->bytes);
    AppendCsvText(out, profile->unit);
    AppendCsvText(out, BasisName(profile->self_basis));
    AppendCsvText(out, BasisName(profile->total_basis));
    if (is_joined) {
      AppendCsvNumber(out, TimeACall(function->self_seconds, function->calls));
      AppendCsvNumber(out, TimeACall(function->total_seconds, function->calls));
    }
    if (is_mangled)
      AppendCsvText(out, function->name);
    if (has_system)
      AppendCsvNumber(out, function->system_seconds);
    g_string_append_c(out, '\n');
  }
  return true;
}

static void AppendSide(GString *out, const Totals *totals, const Row *function) {
  AppendCsvNumber(out, function != NULL ? function->self_seconds : NAN);
  AppendCsvNumber(out, function != NULL ? ShareOf(totals->profile, function->self_seconds) : NAN);
  AppendCsvCount(out, function != NULL ? function->calls : UNKNOWN_COUNT);
}

static void AppendChange(GString *out, const Comparison *step, const Change *change) {
  AppendCsvText(out, change->symbol);
  AppendCsvText(out, change->module);
  AppendCsvText(out, ChangeStatus(change));
  AppendCsvNumber(out, change->seconds);
  AppendSide(out, step->before, change->before);
  AppendSide(out, step->after, change->after);
}

void AppendCsvLadder(GString *out, Ladder ladder) {
  const Comparison *end = ladder.steps + ladder.count;
  bool is_mangled = false;
  for (const Comparison *step = ladder.steps; step < end; step++)
    is_mangled |= HasMangledNames(step->before) || HasMangledNames(step->after);
  g_string_append_printf(
      out,
      "name,module,status,change_seconds,before_seconds,before_share,before_calls,"
      "after_seconds,after_share,after_calls%s%s\n",
      is_mangled ? ",demangled_name" : "", ladder.count > 1 ? ",step" : "");
  for (const Comparison *step = ladder.steps; step < end; step++)
    for (guint i = 0; i < MIN(step->changes->len, step->top); i++) {
      const Change *change = &g_array_index(step->changes, Change, i);
      AppendChange(out, step, change);
      if (is_mangled)
        AppendCsvText(out, change->name);
      if (ladder.count > 1)
        AppendCsvText(out, step->after_title);
      g_string_append_c(out, '\n');
    }
}
