// Two profiles side by side. The caller frees each sentence.
#ifndef PROFILES_REPORT_COMPARISON_H
#define PROFILES_REPORT_COMPARISON_H

#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"

// The first `comparison->top` changes.
Table *NewChangeTable(const Comparison *comparison, Medium medium);

// What that table leaves out, and what its marks mean.
char *DescribeChangeTable(const Comparison *comparison);

// Whether the whole run became faster or slower, as far as the recordings can tell.
char *DescribeVerdict(const Verdict *verdict);

// Which time that verdict is about, and what it does not show; may be empty.
char *DescribeScope(const Comparison *comparison);

#endif
