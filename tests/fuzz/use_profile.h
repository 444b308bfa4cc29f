// What the commands do with a profile. A parser that lets a bad profile through fails in here.
#ifndef TESTS_FUZZ_USE_PROFILE_H
#define TESTS_FUZZ_USE_PROFILE_H

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/focus.h"
#include "profiles/analysis/join.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/report/annotation.h"
#include "profiles/report/formats.h"

// An input's size picks its format, to keep runs short.
static bool (*const report_formats[])(GString *, const Report *, GError **) = {
    AppendTextReport,   AppendJsonReport,       AppendCsvReport,       AppendDotReport,
    AppendFoldedReport, AppendSpeedscopeReport, AppendCallgrindReport, AppendHtmlReport,
};

static inline void UseProfile(const Profile *profile, size_t input_size) {
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(Totals) totals = SumProfile(profile);
  Selection selection = {&sort_keys[input_size % SORT_KEY_COUNT], .by_module = input_size & 1};
  g_autoptr(View) view = SelectRows(totals, selection);
  Report report = {"fuzz", view, .with_calls = input_size & 2};
  report_formats[input_size % G_N_ELEMENTS(report_formats)](out, &report, NULL);

  g_autoptr(GArray) changes = DiffProfiles(totals, totals);
  g_assert(changes->len == profile->functions->len);
  Comparison comparison = {"a",     "b",     totals, totals, JudgeRecordings(profile, profile),
                           changes, .top = 3};
  (input_size & 8 ? AppendHtmlComparison : AppendTextComparison)(out, &comparison);

  const char *name =
      profile->functions->len > 0 && input_size & 4 ? FunctionAt(profile, 0)->name : NULL;
  g_autoptr(LineView) lines = SelectLines(profile, name, NULL);
  if (lines != NULL)
    AppendTextAnnotation(out, &(Annotation){"fuzz", lines, .top = 3});
  if (name != NULL) {
    g_autoptr(Profile) part = FocusProfile(profile, name, NULL);
    JoinCalls(part, profile, "fuzz", NULL);
    g_array_unref(ListEdges(part));
  }
  g_assert(g_utf8_validate_len(out->str, out->len, NULL));
}

static inline int FuzzParser(Profile *(*parse)(const char *, size_t, GError **),
                             const uint8_t *bytes, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Profile) profile = parse((const char *)bytes, size, &error);
  g_assert((profile == NULL) == (error != NULL));
  if (profile != NULL)
    UseProfile(profile, size);
  return 0;
}

#endif
