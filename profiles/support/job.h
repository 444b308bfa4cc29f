// A command to run, and how it ended. process.h runs one.
#ifndef PROFILES_SUPPORT_JOB_H
#define PROFILES_SUPPORT_JOB_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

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

#endif
