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

// The later, the worse. VARIES is where one command differs from itself.
typedef enum { AGREEMENT_NOTHING, AGREEMENT_SAME, AGREEMENT_VARIES, AGREEMENT_DIFFERS } Agreement;

typedef enum { RESULT_OUTPUT, RESULT_FILES, RESULT_STATUS, RESULT_PARTS } ResultPart;

// What only `compare` knows. Each side's clock time and CPU time are in its profile.
typedef struct {
  Method method;
  size_t rounds;
  Agreement agreements[RESULT_PARTS];
  const char *missing_file; // that one side did not write, or NULL
  uint64_t peak_bytes[2];   // of each side's largest process
  const char *advice;       // what would show a smaller change, to follow "use"
  const char *note;         // sentences on the conditions, or NULL
  bool is_slower_uncounted; // whether the clock shows a slow-down that counts do not
  Verdict over_first;       // the second side against the first command of all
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
void AppendHtmlComparison(GString *out, const Comparison *comparison);
void AppendMarkdownComparison(GString *out, const Comparison *comparison);

// Each step starts where the one before ended. Only paired runs have more than one.
typedef struct {
  Comparison *steps;
  size_t count;
  const char *subject; // the one command of which all are versions, or NULL
} Ladder;

void AppendTextLadder(GString *out, Ladder ladder);
void AppendJsonLadder(GString *out, Ladder ladder);
void AppendCsvLadder(GString *out, Ladder ladder);
void AppendHtmlLadder(GString *out, Ladder ladder);
void AppendMarkdownLadder(GString *out, Ladder ladder);

#endif
