// The words that go with a profile's tables. The caller frees each result.
#ifndef PROFILES_REPORT_DESCRIPTIONS_H
#define PROFILES_REPORT_DESCRIPTIONS_H

#include "profiles/analysis/view.h"

#define ROUGH_LEGEND                                                                               \
  ROUGH_MARK                                                                                       \
  " mostly hook cost: more was taken off for the hooks than is left, so the time is rough."

char *DescribeCommand(const char *title, const Profile *profile); // "demo.json: ./demo input.txt"
char *DescribeRun(const Profile *profile);                        // its mode, length and bases
char *DescribeHotFunctions(const Totals *totals); // a clause; NULL if there is no time
char *DescribeHotMark(const Totals *totals);      // a clause on which functions are hot
char *DescribeHookCost(const View *view);         // or NULL if no row is mostly hook cost
char *DescribeRoughTimes(const Totals *totals);   // names such rows; or NULL
char *DescribeOmission(const View *view);         // or NULL if the view shows every row

// Whether system time deserves a column. DescribeRun then says what it means.
bool HasMuchSystemTime(const Profile *profile);

// Such a warning bears only on what shows source text.
bool IsAboutSource(const char *warning);

// For a terminal: the other warnings, but for those of `already_shown`, which may be NULL.
void AppendWarningText(GString *out, const Profile *profile, const Profile *already_shown);

// For a terminal: the file, its command, and how much was recorded in what way.
void AppendRunLine(GString *out, const char *title, const Profile *profile);

// All warnings, and that line.
void AppendRunText(GString *out, const char *title, const Profile *profile);

#endif
