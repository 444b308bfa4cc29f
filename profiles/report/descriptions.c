// Each sentence says only what the profile knows, and nothing is left out without a word.
#include "profiles/report/descriptions.h"

#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/analysis/join.h"
#include "profiles/analysis/verdict.h"
#include "profiles/report/table.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

enum { MAX_COMMAND_WIDTH = 200, MAX_NAMED = 5 };

// Every process spends a little time in the kernel, as it starts and reads its input.
#define NOTABLE_SYSTEM_SHARE 0.05

// Half of the last digit that a share is printed with.
#define SHARE_ROUNDING 0.0005

char *DescribeCommand(const char *title, const Profile *profile) {
  const char *command = GetFact(profile, "command");
  g_autofree char *shortened = command != NULL ? ShortenText(command, MAX_COMMAND_WIDTH) : NULL;
  return g_strjoin(": ", title, shortened, NULL);
}

static void AppendTime(GString *text, const char *before, double seconds, const char *after) {
  g_autofree char *time = FormatSeconds(seconds);
  if (!isnan(seconds))
    g_string_append_printf(text, "%s%s%s", before, time, after);
}

static void AppendLength(GString *text, const Profile *profile, const Row *run) {
  g_autofree char *total = FormatTime(profile->total_seconds, profile->unit);
  g_autofree char *samples = FormatCount(profile->samples);
  g_string_append_printf(text, "A %s profile of %s", profile->mode, total);
  if (CountRuns(profile) > 1)
    g_string_append_printf(text, ", the mean of %u runs,", CountRuns(profile));
  if (profile->samples != UNKNOWN_COUNT && !g_str_equal(profile->unit, "samples"))
    g_string_append_printf(text, " in %s sample%s", samples, profile->samples == 1 ? "" : "s");
  if (g_str_has_suffix(text->str, ","))
    g_string_truncate(text, text->len - 1);
  if (!isnan(run->blocked_seconds))
    AppendTime(text, ": ", fmax(profile->total_seconds - run->blocked_seconds, 0),
               " on the CPU or waiting for it");
  AppendTime(text, ", and ", run->blocked_seconds, " blocked");
  g_string_append_c(text, '.');
  if (run->waiting_seconds > 0)
    AppendTime(text, " Threads' times add up, and ", run->waiting_seconds,
               " is one waiting for another.");
}

static void AppendBases(GString *text, const Profile *profile) {
  if (profile->self_basis == profile->total_basis)
    g_string_append_printf(text, " Times are %s", BasisName(profile->self_basis));
  else
    g_string_append_printf(text, " Self times are %s; totals with callees are %s%s",
                           BasisName(profile->self_basis), BasisName(profile->total_basis),
                           profile->total_basis == BASIS_ESTIMATED ? " from call counts" : "");
  g_string_append(text, profile->is_distorted ? ", but distorted by the hooks." : ".");
}

bool HasMuchSystemTime(const Profile *profile) {
  return ShareOf(profile, SumRun(profile).system_seconds) >= NOTABLE_SYSTEM_SHARE;
}

static void AppendSystemTime(GString *text, const Profile *profile, const Row *run) {
  g_autofree char *share = FormatShare(ShareOf(profile, run->system_seconds));
  g_autofree char *faults = FormatCount(profile->page_faults);
  g_string_append_printf(text, " %s of the profile is system time, in the kernel", share);
  if (profile->page_faults != UNKNOWN_COUNT)
    g_string_append_printf(text, ", and the command had %s page faults", faults);
  g_string_append(text,
                  ". In code that makes no system call, that is usually the first touch of "
                  "new memory: use less, or use it again. Otherwise, make fewer and larger calls.");
}

char *DescribeRun(const Profile *profile) {
  GString *text = g_string_new(NULL);
  const char *focus = GetFact(profile, FOCUS_FACT);
  if (focus != NULL)
    g_string_append_printf(text, "Only the stacks through %s; shares are of those. ", focus);
  if (isnan(profile->total_seconds)) {
    g_string_append_printf(text, "A %s profile: %sthere are no times.", profile->mode,
                           g_str_equal(profile->mode, "sample") ? "" : "counts are measured, and ");
    return g_string_free(text, false);
  }
  Row run = SumRun(profile);
  AppendLength(text, profile, &run);
  AppendBases(text, profile);
  AppendTime(text, " The command took ", profile->wall_seconds, "");
  if (!isnan(profile->wall_seconds)) {
    AppendTime(text, ", with ", profile->cpu_seconds, " of CPU time");
    AppendTime(text, "; ", run.hook_seconds > 0 ? run.hook_seconds : NAN,
               " was taken off for the hooks");
    g_string_append_c(text, '.');
  }
  if (HasMuchSystemTime(profile))
    AppendSystemTime(text, profile, &run);
  if (GetFact(profile, CALLS_FROM_FACT) != NULL)
    g_string_append_printf(text, " Calls were counted in %s.", GetFact(profile, CALLS_FROM_FACT));
  return g_string_free(text, false);
}

typedef struct {
  unsigned count;
  double seconds;
} HotRows;

static HotRows SumHotRows(GArray *functions) {
  HotRows hot = {0};
  FOR_EACH (Row, function, functions) {
    hot.count += function->is_hot;
    hot.seconds += function->is_hot ? function->self_seconds : 0;
  }
  return hot;
}

char *DescribeHotFunctions(const Totals *totals) {
  HotRows hot = SumHotRows(totals->functions);
  if (hot.count == 0)
    return NULL;
  g_autofree char *share = FormatShare(ShareOf(totals->profile, hot.seconds));
  return g_strdup_printf("%u of %u functions take%s %s of the time", hot.count,
                         totals->functions->len, hot.count == 1 ? "s" : "", share);
}

// A cut gprof table may not hold that much of the run.
char *DescribeHotMark(const Totals *totals) {
  double share = ShareOf(totals->profile, SumHotRows(totals->functions).seconds);
  return g_strdup_printf(share < HOT_SHARE - SHARE_ROUNDING
                             ? "all with any time, as the profile holds less than %.0f%% of the run"
                             : "the fewest that make up %.0f%%",
                         100 * HOT_SHARE);
}

char *DescribeHookCost(const View *view) {
  FOR_EACH (Row, function, view->functions)
    if (IsMostlyHookCost(function))
      return g_strdup(ROUGH_LEGEND);
  return NULL;
}

char *DescribeRoughTimes(const Totals *totals) {
  g_autoptr(View) view = SelectRows(totals, (Selection){0});
  g_autoptr(GString) names = g_string_new(NULL);
  unsigned count = 0;
  FOR_EACH (Row, function, view->functions)
    if (IsMostlyHookCost(function) && ++count <= MAX_NAMED)
      g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", function->name);
  if (count > MAX_NAMED)
    g_string_append_printf(names, " and %u more", count - MAX_NAMED);
  return count > 0 ? g_strdup_printf("mostly hook cost, so the time is rough: %s", names->str)
                   : NULL;
}

static double SumSelfTimes(GArray *functions) {
  double seconds = 0;
  FOR_EACH (Row, function, functions)
    seconds = AddTimes(seconds, function->self_seconds);
  return seconds;
}

char *DescribeOmission(const View *view) {
  const Totals *totals = view->totals;
  if (view->functions->len == totals->functions->len)
    return NULL;
  double left_out = SumSelfTimes(totals->functions) - SumSelfTimes(view->functions);
  g_autofree char *share = FormatShare(ShareOf(totals->profile, fmax(left_out, 0)));
  bool has_time = totals->profile->total_seconds > 0;
  return g_strdup_printf("%u of %u functions are shown%s%s.", view->functions->len,
                         totals->functions->len, has_time ? "; the others have " : "",
                         has_time ? share : "");
}

bool IsAboutSource(const char *warning) {
  return strstr(warning, " is newer than ") != NULL;
}

void AppendWarningText(GString *out, const Profile *profile, const Profile *already_shown) {
  for (guint i = 0; i < profile->warnings->len; i++) {
    const char *warning = profile->warnings->pdata[i];
    if (!IsAboutSource(warning) &&
        (already_shown == NULL ||
         !g_ptr_array_find_with_equal_func(already_shown->warnings, warning, g_str_equal, NULL)))
      AppendParagraph(out, "warning: %s", warning);
  }
}

static void AppendBriefly(GString *text, const Profile *profile) {
  g_autofree char *total = FormatTime(profile->total_seconds, profile->unit);
  g_autofree char *samples = FormatCount(profile->samples);
  if (isnan(profile->total_seconds))
    g_string_append(text, "no times");
  else if (profile->samples != UNKNOWN_COUNT && !g_str_equal(profile->unit, "samples"))
    g_string_append_printf(text, "%s in %s sample%s", total, samples,
                           profile->samples == 1 ? "" : "s");
  else
    g_string_append_printf(text, "%s, %s", total, BasisName(profile->self_basis));
  if (CountRuns(profile) > 1)
    g_string_append_printf(text, ", the mean of %u runs", CountRuns(profile));
  if (!g_str_equal(profile->mode, "sample"))
    g_string_append_printf(text, " (%s)", profile->mode);
  if (GetFact(profile, FOCUS_FACT) != NULL)
    g_string_append_printf(text, ", in the stacks through %s", GetFact(profile, FOCUS_FACT));
}

void AppendRunLine(GString *out, const char *title, const Profile *profile) {
  g_autoptr(GString) run = g_string_new(": ");
  AppendBriefly(run, profile);
  g_autofree char *printable = PrintableText(run->str);
  g_autofree char *command = DescribeCommand(title, profile);
  size_t room = TERMINAL_WIDTH - MIN(TextWidth(printable), TERMINAL_WIDTH / 2);
  g_autofree char *shortened = ShortenText(command, room);
  AppendParagraph(out, "%s%s", shortened, printable);
}

void AppendRunText(GString *out, const char *title, const Profile *profile) {
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendParagraph(out, "warning: %s", (const char *)profile->warnings->pdata[i]);
  AppendRunLine(out, title, profile);
}
