// Two profiles side by side.
#ifndef PROFILES_REPORT_COMPARISON_H
#define PROFILES_REPORT_COMPARISON_H

#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"

// The first `most` changes.
Table *NewChangeTable(const Comparison *comparison, Medium medium, size_t most);

// A sentence on the whole run. The caller frees it.
char *DescribeChange(const Profile *before, const Profile *after);

#endif
