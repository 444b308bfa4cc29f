// The formats of `atpos-prof report`, and of `diff` and `compare`. Each appends a whole document.
#ifndef PROFILES_REPORT_FORMATS_H
#define PROFILES_REPORT_FORMATS_H

#include "profiles/analysis/diff.h"
#include "profiles/analysis/verdict.h"
#include "profiles/analysis/view.h"

typedef struct {
  const char *title; // the profile's file
  const View *view;
  bool with_calls; // add each function's callers and callees
  bool colour;
} Report;

bool AppendTextReport(GString *out, const Report *report, GError **error);
bool AppendJsonReport(GString *out, const Report *report, GError **error);
bool AppendCsvReport(GString *out, const Report *report, GError **error);
bool AppendHtmlReport(GString *out, const Report *report, GError **error);
bool AppendDotReport(GString *out, const Report *report, GError **error);
bool AppendFoldedReport(GString *out, const Report *report, GError **error);
bool AppendSpeedscopeReport(GString *out, const Report *report, GError **error);
bool AppendCallgrindReport(GString *out, const Report *report, GError **error);

typedef enum { METHOD_TURNS, METHOD_TOGETHER, METHOD_INSTRUCTIONS } Method;

static const char *const method_names[] = {"turns", "together", "instructions"};

typedef enum { OUTPUT_SAME, OUTPUT_NONE, OUTPUT_DIFFERS, OUTPUT_VARIES } Agreement;

// What only `compare` knows. Each side's clock time and CPU time are in its profile.
typedef struct {
  Method method;
  size_t rounds;
  Agreement agreement; // of what the two print
  uint64_t peak_bytes[2];
} Pairing;

typedef struct {
  const char *before_title;
  const char *after_title;
  const Totals *before;
  const Totals *after;
  Verdict verdict; // on the whole runs, whatever the focus
  GArray *changes; // Change
  size_t top;      // how many of them to show
  bool colour;
  const Pairing *pairing; // NULL for two recordings
} Comparison;

void AppendTextComparison(GString *out, const Comparison *comparison);
void AppendJsonComparison(GString *out, const Comparison *comparison);
void AppendCsvComparison(GString *out, const Comparison *comparison);
void AppendHtmlComparison(GString *out, const Comparison *comparison);

#endif
