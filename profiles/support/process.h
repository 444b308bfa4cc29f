// Runs a command to its end and measures it.
//
// Nothing that the command starts outlives a timeout, a Ctrl-C or the death of the caller, even by
// SIGKILL. The peak memory is the command's own, however large the caller is. Call these functions
// from one thread at a time: they borrow the handlers of the signals that end a program.
#ifndef PROFILES_SUPPORT_PROCESS_H
#define PROFILES_SUPPORT_PROCESS_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// Captured text is cut off here.
#define MAX_CAPTURED_BYTES (1024 * 1024 * 1024)

#define PROCESS_ERROR (g_quark_from_static_string("process-error"))
typedef enum {
  PROCESS_ERROR_START,   // no such program, or it cannot be executed
  PROCESS_ERROR_TIMEOUT, // it was killed for taking too long
  PROCESS_ERROR_FAILED,  // a status other than 0, or a signal
} ProcessError;

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

// Only `arguments` is needed; zero means "as the caller" or "no limit".
typedef struct {
  const char *const *arguments; // ends with NULL; the first is looked up in PATH
  const char *const *settings;  // "NAME=value" to add to the environment; ends with NULL
  const char *directory;
  double timeout_seconds;
  uint64_t memory_limit_bytes; // of address space, for each process
  uint64_t file_limit_bytes;   // for each file written, captured text included
  bool captures;               // collect stdout and stderr, and read stdin from /dev/null

  // Without this, the ending signals kill the command and then take their usual
  // effect on the caller. With it, they go to the command, which decides, and the caller lives on.
  // What the command leaves in the background then stays, unless one of those signals came.
  bool forwards_signals;
} Job;

typedef struct {
  int exit_status;  // as a shell gives it: 128 + signal, if there is one
  int signal;       // that ended the command, or 0
  int interruption; // a signal that the caller was sent meanwhile, or 0
  bool timed_out;
  bool left_processes; // whether any are still running in the background
  double wall_seconds;
  double cpu_seconds;    // user and system, of all its processes that have ended
  double system_seconds; // the kernel's part of that
  uint64_t page_faults;
  uint64_t peak_bytes; // resident, of its largest process
  char *output;        // stdout and stderr, if captured
  char *errors;
  size_t output_bytes; // for output that is not text
} Outcome;

// Fails only if the command cannot be started. Either way, pass `outcome` to ClearOutcome.
bool RunJob(const Job *job, Outcome *outcome, GError **error);

// Fails unless the command exited with 0, with a message that quotes its captured stderr.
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

#endif
