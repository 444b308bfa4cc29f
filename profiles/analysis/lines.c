// Picks a profile's rows of lines, sorts them by place, and adds up those of one line.
#include "profiles/analysis/lines.h"

#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/match.h"
#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

enum { MAX_LISTED_SOURCES = 20 };

// Of one line's rows, the one with the most time comes first, and so gives it its function.
static int ComparePlaces(const void *left_row, const void *right_row) {
  const LineRow *left = left_row;
  const LineRow *right = right_row;
  if (left->source != right->source)
    return left->source < right->source ? -1 : 1;
  if (left->number != right->number)
    return left->number < right->number ? -1 : 1;
  return LargerTimeFirst(left->total_seconds, right->total_seconds);
}

static int CompareFunctions(const void *left, const void *right) {
  return LargerCountFirst(((const LineRow *)left)->function, ((const LineRow *)right)->function);
}

static void MergeRows(GArray *rows, bool by_function) {
  g_array_sort(rows, ComparePlaces);
  if (by_function)
    g_array_sort(rows, CompareFunctions);
  guint kept = 0;
  FOR_EACH (LineRow, row, rows) {
    LineRow *last = &g_array_index(rows, LineRow, kept > 0 ? kept - 1 : 0);
    if (kept == 0 || last->source != row->source || last->number != row->number ||
        (by_function && last->function != row->function)) {
      g_array_index(rows, LineRow, kept++) = *row;
      continue;
    }
    last->count = AddCounts(last->count, row->count);
    last->self_seconds += row->self_seconds;
    last->own_seconds += row->own_seconds;
    last->system_seconds = AddTimes(last->system_seconds, row->system_seconds);
    last->total_seconds += row->total_seconds;
  }
  g_array_set_size(rows, kept);
}

// A library's lines have next to no own time, as that goes to the project's line that called them.
static void SetHeat(GArray *rows, bool is_timed) {
  double own = 0;
  double self = 0;
  FOR_EACH (LineRow, row, rows) {
    own += row->own_seconds;
    self += row->self_seconds;
  }
  bool is_library = own < self * (1 - ROUNDING_ALLOWANCE);
  FOR_EACH (LineRow, row, rows) {
    if (is_timed)
      row->heat = is_library ? row->self_seconds : row->own_seconds;
    else if (row->count != UNKNOWN_COUNT)
      row->heat = (double)row->count;
  }
}

// `is_function` is by FunctionId and `is_path` by PathId. Either is NULL for all.
static GArray *SumLines(const LineView *view, const bool *is_function, const bool *is_path) {
  const Profile *profile = view->profile;
  GArray *rows = NEW_GARRAY(LineRow);
  FOR_EACH (LineTime, time, profile->line_times) {
    FunctionId function = PathAt(profile, time->path)->function;
    if (view->is_chosen[time->source] && (is_function == NULL || is_function[function]) &&
        (is_path == NULL || is_path[time->path]))
      g_array_append_val(
          rows, ((LineRow){time->source, time->line, function, UNKNOWN_COUNT, time->self_seconds,
                           time->own_seconds, time->total_seconds, 0, time->system_seconds}));
  }
  for (uint32_t source = 0; source < profile->sources->len && !view->is_timed; source++)
    FOR_EACH (LineCount, line, g_array_index(profile->sources, SourceFile, source).lines)
      if (view->is_chosen[source] &&
          (is_function == NULL || (line->function != NO_FUNCTION && is_function[line->function])))
        g_array_append_val(rows, ((LineRow){source, line->line, line->function, line->count, NAN,
                                            NAN, NAN, 0, NAN}));
  MergeRows(rows, view->by_function);
  SetHeat(rows, view->is_timed);
  return rows;
}

static int CompareHeat(const void *left, const void *right) {
  return LargerTimeFirst(((const LineRow *)left)->heat, ((const LineRow *)right)->heat);
}

static GArray *RankLines(GArray *rows) {
  GArray *hottest = NEW_GARRAY(LineRow);
  FOR_EACH (LineRow, row, rows)
    if (row->heat > 0)
      g_array_append_val(hottest, *row);
  g_array_sort(hottest, CompareHeat);
  return hottest;
}

// Either path may be the longer: the profile's is as the compiler saw it, the user's is from here.
static bool NamesSource(const char *name, const char *path) {
  g_autofree char *typed = g_canonicalize_filename(name, "/");
  g_autofree char *recorded = g_canonicalize_filename(path, "/");
  return g_str_has_suffix(recorded, typed) || g_str_has_suffix(typed, recorded);
}

static bool ChooseSources(LineView *view, const char *name) {
  bool is_found = false;
  for (guint id = 0; id < view->profile->sources->len; id++) {
    const char *path = g_array_index(view->profile->sources, SourceFile, id).path;
    is_found |= view->is_chosen[id] = name == NULL || NamesSource(name, path);
  }
  return is_found;
}

static bool RejectSource(const Profile *profile, const char *name, GError **error) {
  g_autoptr(GString) choices = g_string_new(NULL);
  for (guint id = 0; id < MIN(profile->sources->len, MAX_LISTED_SOURCES); id++)
    g_string_append_printf(choices, "\n  %s", g_array_index(profile->sources, SourceFile, id).path);
  if (profile->sources->len > MAX_LISTED_SOURCES)
    g_string_append_printf(choices, "\n  and %u more", profile->sources->len - MAX_LISTED_SOURCES);
  if (profile->line_times->len > 0)
    g_string_append(
        choices,
        "\nA source is here only if it was sampled, and for that you must " HOW_TO_BUILD_WITH_LINES
        ".");
  return SetError(error, "no source '%s' in this profile; choose from:%s", name, choices->str);
}

static bool SelectFunction(LineView *view, GError **error) {
  g_autoptr(Totals) totals = SumProfile(view->profile);
  bool looks_like_file = strpbrk(view->name, "./") != NULL && strchr(view->name, ':') == NULL;
  g_autofree bool *is_named = MatchFunctions(totals, view->name, looks_like_file ? NULL : error);
  if (is_named == NULL)
    return looks_like_file && RejectSource(view->profile, view->name, error);

  view->is_function = true;
  ChooseSources(view, NULL);
  view->lines = SumLines(view, is_named, NULL);
  g_autofree bool *is_below = FindPathsBelow(view->profile, is_named);
  view->with_callees = SumLines(view, view->is_timed ? NULL : is_named, is_below);
  view->hottest = RankLines(view->with_callees);
  return view->lines->len > 0 ||
         SetError(error, "this profile has no lines of '%s'; " HOW_TO_BUILD_WITH_LINES, view->name);
}

static bool HasLineCounts(const Profile *profile) {
  FOR_EACH (SourceFile, source, profile->sources)
    if (source->lines->len > 0)
      return true;
  return false;
}

static const char *HowToGetLines(const Profile *profile) {
  if (g_str_equal(profile->mode, "perf"))
    return "print it with 'perf script -F +srcline --full-source-path', from a program built with "
           "-g";
  if (g_str_equal(profile->mode, "sample") && isnan(profile->total_seconds))
    return "nor has it any times, and 'atpos-prof report' says why";
  if (g_str_equal(profile->mode, "sample"))
    return HOW_TO_BUILD_WITH_LINES ", and record again";
  return "for each line's time, build with -g and no hooks, and run 'atpos-prof record'; for its "
         "count, build with 'atpos-prof cc --mode lines'";
}

LineView *SelectLines(const Profile *profile, const char *name, GError **error) {
  bool is_timed = profile->line_times->len > 0;
  if (!is_timed && !HasLineCounts(profile)) {
    SetError(error, "this %s profile has no lines; %s", profile->mode, HowToGetLines(profile));
    return NULL;
  }
  g_autoptr(LineView) view = NEW_ZEROED(LineView, 1);
  *view = (LineView){profile, is_timed, name, .is_chosen = NEW_ZEROED(bool, profile->sources->len)};
  if (!ChooseSources(view, name))
    return SelectFunction(view, error) ? g_steal_pointer(&view) : NULL;
  view->lines = SumLines(view, NULL, NULL);
  view->with_callees = g_array_ref(view->lines);
  view->hottest = RankLines(view->lines);
  return g_steal_pointer(&view);
}

GArray *ListFunctionLines(const Profile *profile) {
  g_autofree bool *is_chosen = NEW_ZEROED(bool, profile->sources->len);
  LineView view = {profile, profile->line_times->len > 0, .by_function = true,
                   .is_chosen = is_chosen};
  ChooseSources(&view, NULL);
  GArray *rows = SumLines(&view, NULL, NULL);
  FOR_EACH (LineRow, row, rows)
    row->heat = view.is_timed ? row->total_seconds : row->heat;
  g_array_sort(rows, CompareHeat);
  return rows;
}

void FreeLineView(LineView *view) {
  g_clear_pointer(&view->lines, g_array_unref);
  g_clear_pointer(&view->with_callees, g_array_unref);
  g_clear_pointer(&view->hottest, g_array_unref);
  g_free(view->is_chosen);
  g_free(view);
}
