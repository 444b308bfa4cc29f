// A profile summed by source line: the rows of `annotate`. Rows borrow from the profile.
#ifndef PROFILES_ANALYSIS_LINES_H
#define PROFILES_ANALYSIS_LINES_H

#include "profiles/analysis/profile.h"

#define HOW_TO_BUILD_WITH_LINES "build with -g (in CMake, -DCMAKE_BUILD_TYPE=RelWithDebInfo)"

// A line has a count or times, as its profile has; the other is unknown. See LineTime.
typedef struct {
  uint32_t source; // in the profile's `sources`
  uint32_t number;
  FunctionId function; // or NO_FUNCTION
  uint64_t count;
  double self_seconds;
  double own_seconds;
  double total_seconds;
  double heat; // what it is ranked by: its count, or its own time, or in a library its self time
  double system_seconds; // the kernel's part of that time
} LineRow;

typedef struct {
  const Profile *profile;
  bool is_timed;
  const char *name;     // as given
  bool is_function;     // whether that names a function, not a source
  bool by_function;     // whether a line has a row for each function that is on it
  bool *is_chosen;      // by source: whether `lines` is about it
  GArray *lines;        // LineRow: those of the sources or the function, by source and number
  GArray *with_callees; // the same and, for a function's times, the lines of all that it calls
  GArray *hottest;      // those of `with_callees` that have any heat, the most first
} LineView;

// `name` is the end of a source's path, a function as for MatchFunctions, or NULL for everything.
// Fails if the profile has no lines, or none of that name.
LineView *SelectLines(const Profile *profile, const char *name, GError **error);
void FreeLineView(LineView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineView, FreeLineView)

// A LineRow for each line of each function, the most total time or the highest count first.
GArray *ListFunctionLines(const Profile *profile);

#endif
