// Two profiles side by side. The caller frees each sentence.
#ifndef PROFILES_REPORT_COMPARISON_H
#define PROFILES_REPORT_COMPARISON_H

#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"

#define NOTHING_COMPARED                                                                           \
  "No result was compared, since nothing is printed; --same-file names a file to compare."
#define TOO_FEW_SAMPLES                                                                            \
  "There are too few samples to show functions: a command is linked statically, mostly waits, or " \
  "is over at once."

// A time, or a count without its unit; and the same with its sign.
char *FormatCost(double cost, const Profile *profile);
char *FormatChange(double change, const Profile *profile);

// The first `comparison->top` changes, and rows for the rest, so that they add up to the whole run.
Table *NewChangeTable(const Comparison *comparison, Medium medium);

// What that table's marks and words mean.
char *DescribeChangeTable(const Comparison *comparison);

// Each side's times and memory. Needs `pairing`.
Table *NewSideTable(const Comparison *comparison);

// Whether the whole run became faster or slower, as far as the runs can tell.
char *DescribeVerdict(const Comparison *comparison);

// What goes with that verdict: which time it is about, or whether the outputs agree; may be empty.
char *DescribeScope(const Comparison *comparison);

// The worst of all parts of the result; and of all steps.
Agreement AgreementOf(const Pairing *pairing);
Agreement AgreementOfLadder(Ladder ladder);
char *DescribeAgreement(const Pairing *pairing);

// A paired side's command and warnings, for a terminal.
void AppendCommandText(GString *out, const char *label, const Profile *profile);

#endif
