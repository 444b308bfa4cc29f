// Runs a program that `atpos-prof cc` built, and turns what it leaves behind into a profile.
#ifndef PROFILES_RECORD_RECORD_H
#define PROFILES_RECORD_RECORD_H

#include "profiles/analysis/profile.h"
#include "profiles/support/process.h"

// Records `job` in the mode of that name: "trace", "light", "sample", "gprof" or "lines". The
// profile has the facts "command" and "machine". A job that does not exit with 0 is an error, as in
// CheckOutcome: g_error_matches(error, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT) tells a timeout.
Profile *Record(const char *mode, const Job *job, GError **error);

// The same, but a job that fails still gives its profile, and `outcome` says how it ended. Pass
// that to ClearOutcome in any case.
Profile *RecordAnyOutcome(const char *mode, const Job *job, Outcome *outcome, GError **error);

#endif
