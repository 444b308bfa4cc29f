// Builds one back end into a linker, the model checker and the program that asks about windows.
#ifndef BENCHMARKS_COURSE_BUILD_H
#define BENCHMARKS_COURSE_BUILD_H

#include "benchmarks/course/caps.h"

typedef struct {
  char *folder; // in the scratch folder; the programs run here
  char *linker;
  char *checker;
  char *windows;  // the program of windows/main.c
  char *warnings; // as QuoteLines gives them
  Allowance allowance;
} Entrant;

// The compiler's messages call the source `name`. The error is as RunCapped gives it. Either way,
// pass `entrant` to ClearEntrant.
bool BuildEntrant(const char *name, const GString *source, double seconds, Entrant *entrant,
                  GError **error);

// Builds `program` from the C file `calls` and the back end in the file `source`, for a debugger
// and with the sanitizers. All three paths are the user's.
bool BuildForDebugging(const char *source, const char *calls, const char *program, GError **error);

void ClearEntrant(Entrant *entrant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entrant, ClearEntrant)

#endif
