// What the exports that spell out every stack have in common.
#ifndef PROFILES_REPORT_STACKS_H
#define PROFILES_REPORT_STACKS_H

#include "profiles/analysis/profile.h"

// Spelling out stacks costs their depth each, so a small profile of deep recursion could make an
// enormous file.
enum { MAX_EXPORT_BYTES = 256 * 1024 * 1024 };

// A time in whole nanoseconds, or else in the profile's own unit with any fraction. 0 if unknown.
double ExportWeight(const Profile *profile, double time);

// Checks that the profile has times, and that its stacks fit the limit if each frame of function f
// takes frame_bytes[f].
bool CheckStacksFit(const Profile *profile, const size_t *frame_bytes, GError **error);

// Sets `stack`, an array of FunctionId, to the functions from the root down to `path`.
void ReadStack(const Profile *profile, PathId path, GArray *stack);

#endif
