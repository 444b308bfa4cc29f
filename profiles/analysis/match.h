// Finds the functions that a user means by a name.
#ifndef PROFILES_ANALYSIS_MATCH_H
#define PROFILES_ANALYSIS_MATCH_H

#include "profiles/analysis/totals.h"

// Whether each function is meant, by FunctionId; the caller frees it. `name` may be mangled or not,
// and may leave out parameters, template arguments and, where that leaves no doubt, namespaces and
// classes. It stands for every function that it fits or, as FILE:NAME, for those in a module whose
// path ends in FILE. An error lists the likeliest names.
bool *MatchFunctions(const Totals *totals, const char *name, GError **error);

#endif
