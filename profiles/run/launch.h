// How to start a shell's text with as little of the shell as will do. Starting a shell takes as
// long as a small program, and would thin that program's gain.
#ifndef PROFILES_RUN_LAUNCH_H
#define PROFILES_RUN_LAUNCH_H

#include <glib.h>
#include <stdbool.h>

// Each can do all that the one before can.
typedef enum {
  LAUNCH_DIRECTLY, // plain words
  LAUNCH_BY_EXEC,  // one program, with patterns, variables or redirections: the shell becomes it
  LAUNCH_IN_SHELL,
} Launch;

Launch LeastLaunch(const char *text);

// With `stops_when_ready`, a shell does as that member of Job says.
GStrv LaunchWords(const char *text, Launch launch, bool stops_when_ready);

#endif
