// The linkers that can be compared: the kit's back ends, and their peers.
#ifndef BENCHMARKS_TRIALS_LINKERS_H
#define BENCHMARKS_TRIALS_LINKERS_H

#include "benchmarks/trials/toolchain.h"

typedef struct {
  const char *name;
  const char *program; // NULL for GNU ld, which has one for each target
  const char *options; // for each of its command lines, with spaces between; or NULL
  bool is_peer;
} Linker;

// An array of Linker: every atpos-ld-NAME beside this program. The course's own come first, in the
// order in which it teaches them, and the rest by name.
GArray *FindBackEnds(GError **error);

// False for a user's own back end.
bool IsInCourse(const Linker *linker);

void AddPeers(GArray *linkers);

const char *LinkerProgram(const Linker *linker, const Toolchain *toolchain);

#endif
