// Narrows a profile to the stacks that pass through a function.
#ifndef PROFILES_ANALYSIS_FOCUS_H
#define PROFILES_ANALYSIS_FOCUS_H

#include "profiles/analysis/profile.h"

// The fact that names the function, and says how much of the run is left.
#define FOCUS_FACT "focus"

// A new profile with all that happened in the function or below it; its time is the new whole. The
// callers on the way there stay, with their calls but nothing else of their own.
//
// `name` is as for MatchFunctions. If it fits no function, or the profile has no stacks, the result
// is empty and `error` is set.
Profile *FocusProfile(const Profile *profile, const char *name, GError **error);

#endif
