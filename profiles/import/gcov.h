// Sums what gcov reports for each object file into one profile of line counts.
//
// A header's lines appear once for each object that includes it, and are added up.
#ifndef PROFILES_IMPORT_GCOV_H
#define PROFILES_IMPORT_GCOV_H

#include "profiles/analysis/profile.h"

typedef struct Coverage Coverage;

Coverage *NewCoverage(void);
void FreeCoverage(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, FreeCoverage)

// Adds what `gcov --json-format` printed for one object.
bool AddGcovJson(Coverage *coverage, const char *text, GError **error);

// Adds the older "intermediate" format, which llvm-cov writes. It does not say where the compiler
// ran, so relative paths are looked for in `folder` and each folder above it.
bool AddGcovRows(Coverage *coverage, const char *text, const char *folder, GError **error);

// Gives `profile` the functions with their calls, and the sources with their text and counts.
void FillProfileFromCoverage(Profile *profile, const Coverage *coverage);

#endif
