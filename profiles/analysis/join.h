// Joins the times of one profile with the counts of another.
//
// Samples give true times but no counts. Hooks give exact counts, but slow short functions down.
// From two recordings of the same work, one of each, comes the true time of a call.
#ifndef PROFILES_ANALYSIS_JOIN_H
#define PROFILES_ANALYSIS_JOIN_H

#include "profiles/analysis/profile.h"

// The fact that says where a profile's calls came from, if not from its own run.
#define CALLS_FROM_FACT "calls_from"

// Replaces the calls and other counts in `timed` by those in `counted`, which is known to the user
// as `title`. A function that was called but never sampled is added, with no time. Fails if
// `counted` has no counts, or none for a function of `timed`.
bool JoinCalls(Profile *timed, const Profile *counted, const char *title, GError **error);

#endif
