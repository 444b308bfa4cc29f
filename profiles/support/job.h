// A command to run, and how it ended. process.h runs one.
#ifndef PROFILES_SUPPORT_JOB_H
#define PROFILES_SUPPORT_JOB_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

enum { EXIT_STATUS_COUNT = 256 };

// Only `arguments` is needed; zero means "as the caller" or "no limit".
typedef struct {
  const char *const *arguments; // ends with NULL; the first is looked up in PATH
  const char *const *settings;  // "NAME=value" to add to the environment; ends with NULL
  const char *name;             // for messages; else the first argument
  const char *directory;
  const char *input; // a file for standard input
  double timeout_seconds;
  uint64_t memory_limit_bytes;  // of address space, for each process
  uint64_t file_limit_bytes;    // for each file written, captured text included
  const bool *allowed_statuses; // by exit status, those besides 0 that are no failure
  bool captures;                // collect stdout and stderr; stdin is `input`, or else /dev/null

  // With `captures`: keep only a hash of stdout and the start of stderr, however much they get.
  bool hashes_output;

  // The command is a shell that stops itself once it has started. Its times are taken from there.
  bool stops_when_ready;

  // What the command leaves in the background, such as a server, lives as long as the caller.
  bool keeps_processes;

  // Without this, the ending signals kill the command and then take their usual
  // effect on the caller. With it, they go to the command, which decides, and the caller lives on.
  // What it leaves in the background then stays, unless a signal came or its output is captured.
  bool forwards_signals;
} Job;

typedef struct {
  int exit_status;  // as a shell gives it: 128 + signal, if there is one
  int signal;       // that ended the command, or 0
  int interruption; // a signal that the caller was sent meanwhile, or 0
  bool timed_out;
  bool left_processes; // whether any were still running when the command had ended
  double wall_seconds;
  double cpu_seconds;    // user and system, of all its processes that have ended
  double system_seconds; // the kernel's part of that
  uint64_t page_faults;
  uint64_t voluntary_switches; // how often its threads gave up their cores, which each does to end
  uint64_t peak_bytes;         // resident, of its largest process
  char *output;                // stdout and stderr, if captured
  char *errors;
  size_t output_bytes;  // for output that is not text
  uint64_t output_hash; // with `hashes_output`, in place of `output`
} Outcome;

#endif
