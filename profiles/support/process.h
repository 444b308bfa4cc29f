// Runs a command to its end and measures it.
//
// Nothing that the command starts outlives a timeout, a Ctrl-C or the death of the caller, even by
// SIGKILL. The peak memory is the command's own, however large the caller is. Call these functions
// from one thread at a time: they borrow the handlers of the signals that end a program.
#ifndef PROFILES_SUPPORT_PROCESS_H
#define PROFILES_SUPPORT_PROCESS_H

#include "profiles/support/job.h"

// Captured text is cut off here.
#define MAX_CAPTURED_BYTES (1024 * 1024 * 1024)

#define PROCESS_ERROR (g_quark_from_static_string("process-error"))
typedef enum {
  PROCESS_ERROR_START,   // no such program, or it cannot be executed
  PROCESS_ERROR_TIMEOUT, // it was killed for taking too long
  PROCESS_ERROR_FAILED,  // a status other than 0, or a signal
} ProcessError;

// Fails only if the command cannot be started. Either way, pass `outcome` to ClearOutcome.
bool RunJob(const Job *job, Outcome *outcome, GError **error);

// The same for several at once. `outcomes` has a place for each.
bool RunJobs(const Job *jobs, size_t count, Outcome *outcomes, GError **error);

// Fails unless the command exited with 0 or an allowed status, with a message that quotes its
// captured stderr.
bool CheckOutcome(const Job *job, const Outcome *outcome, GError **error);

void ClearOutcome(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, ClearOutcome)

// The stdout of a command that must succeed, or NULL. Free it with g_free.
char *ReadJobOutput(const Job *job, GError **error);

// A list that ends with NULL, and a copy of several such lists as one. A NULL list is empty.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CONCAT_WORDS(...)                                                                          \
  ConcatWords((const void *[]){__VA_ARGS__}, G_N_ELEMENTS(((const void *[]){__VA_ARGS__})))
GStrv ConcatWords(const void *const *lists, size_t count);

// A command as one would type it into a shell. The caller frees it.
char *QuoteWords(const char *const *words);

#endif
