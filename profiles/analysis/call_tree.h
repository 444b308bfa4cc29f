// Walks over a profile's call paths. Each takes linear time, and none recurses.
#ifndef PROFILES_ANALYSIS_CALL_TREE_H
#define PROFILES_ANALYSIS_CALL_TREE_H

#include "profiles/analysis/profile.h"

// The time during which each of `group_count` groups was on the stack. `groups` gives each path's
// group, such as its function. A path below another of its group adds nothing, which is how
// recursion counts once. The caller frees the result.
double *SumTimeOnStack(const Profile *profile, const uint32_t *groups, size_t group_count);

// Whether each path is one of the functions or lies below one, by PathId. The caller frees it.
bool *FindPathsBelow(const Profile *profile, const bool *is_function);

// All calls from one function to another.
typedef struct {
  FunctionId caller;
  FunctionId callee;
  uint64_t calls;
  double seconds; // in the callee and below it, on the profile's total_basis; NAN if unknown
} Edge;

// An array of Edge, the most time first: from the stacks, and from the arcs.
GArray *ListEdges(const Profile *profile);

#endif
