// What process.c and its supervisor tell each other. Nothing else includes this.
//
// The supervisor's arguments are SUPERVISOR_NAME, the descriptor of a file that holds a
// Supervision, any NAME=value settings, "--" and the command.
#ifndef PROFILES_SUPPORT_SUPERVISOR_H
#define PROFILES_SUPPORT_SUPERVISOR_H

#include "profiles/support/job.h"

#define SUPERVISOR_NAME "atpos-supervisor"

// Carries, as its value, the number of a signal that the caller was sent.
#define RELAY_SIGNAL SIGRTMIN

// Tells a supervisor that keeps processes to end them. The kernel sends it when the caller dies.
#define RELEASE_SIGNAL (RELAY_SIGNAL + 1)

typedef struct {
  // From the caller. The command's pointers mean nothing to the supervisor.
  Job job;
  pid_t caller;
  sigset_t signal_mask; // for the command

  // From the supervisor. It then exits or, if it keeps processes, stops until it is continued.
  bool finished;
  int start_error; // an errno, or 0
  Outcome outcome;
} Supervision;

// Does not return if these are a supervisor's arguments.
void SuperviseIfAsked(int count, char **arguments);

#endif
