// Runs a back end's programs, plainly or under valgrind, which counts what they do.
#ifndef BENCHMARKS_COURSE_COUNTS_H
#define BENCHMARKS_COURSE_COUNTS_H

#include "benchmarks/course/build.h"
#include "benchmarks/trials/link.h"

typedef enum {
  COUNT_NOTHING,
  COUNT_INSTRUCTIONS,
  COUNT_INSTRUCTIONS_OUTSIDE_LINKER, // those of the back end and of libraries
  COUNT_MISSES,
} Event;

// Sets `count` unless nothing is counted. The error is as RunCapped gives it.
bool RunCounted(Entrant *entrant, const char *const *command, Event event, double *count,
                GError **error);

// Links on one thread, with one more `option` unless that is NULL. Returns the SHA-256 of the
// linked program, or NULL. Otherwise as RunCounted.
char *RunLink(Entrant *entrant, const Link *link, const char *option, Event event, double *count,
              GError **error);

#endif
