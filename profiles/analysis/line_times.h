// Turns sampled stacks into a profile's `line_times`, in time linear in the stacks.
#ifndef PROFILES_ANALYSIS_LINE_TIMES_H
#define PROFILES_ANALYSIS_LINE_TIMES_H

#include "profiles/analysis/profile.h"

// Where one function of a stack was, whether it was called or inlined.
typedef struct {
  PathId path;
  uint32_t source; // in the profile's `sources`
  uint32_t line;   // 0 if unknown
  bool is_library; // not the project's own code
} LineFrame;

typedef struct LineSums LineSums;

LineSums *NewLineSums(Profile *profile);
void FreeLineSums(LineSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineSums, FreeLineSums)

// `frames` starts with the outermost. `system_seconds` is the kernel's part of `seconds`, or NAN.
void AddStackLines(LineSums *sums, const LineFrame *frames, size_t depth, double seconds,
                   double system_seconds);

#endif
