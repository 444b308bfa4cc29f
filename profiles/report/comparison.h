// Two profiles side by side. The caller frees each sentence.
#ifndef PROFILES_REPORT_COMPARISON_H
#define PROFILES_REPORT_COMPARISON_H

#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"

// The first `comparison->top` changes.
Table *NewChangeTable(const Comparison *comparison, Medium medium);

// What that table leaves out, and what its marks mean.
char *DescribeChangeTable(const Comparison *comparison);

// Each side's times and memory. Needs `pairing`.
Table *NewSideTable(const Comparison *comparison);

// Whether the whole run became faster or slower, as far as the runs can tell.
char *DescribeVerdict(const Comparison *comparison);

// What goes with that verdict: which time it is about, or whether the outputs agree; may be empty.
char *DescribeScope(const Comparison *comparison);

#endif
