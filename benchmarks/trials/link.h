// One program to link: what a linker is given, and what the result must print.
#ifndef BENCHMARKS_TRIALS_LINK_H
#define BENCHMARKS_TRIALS_LINK_H

#include "benchmarks/trials/toolchain.h"

typedef struct {
  const char *name;
  double size; // its place in a series: a scale or a number of calls
  const Toolchain *toolchain;
  GStrv arguments;             // all but -o, with absolute paths
  const char *expected_output; // NULL for a user's program, which is never run
} Link;

// Writes the generated workload into `folder`, which is an absolute path.
bool GenerateLink(const char *folder, double scale, uint64_t seed, Link *link, GError **error);

// `program -o output options... arguments...`. The options have spaces between; NULL is none.
GStrv LinkCommand(const Link *link, const char *program, const char *options, const char *output);

// The SHA-256 of a linked program, or NULL.
char *ChecksumProgram(const char *path, GError **error);

GString *ReadProgram(const char *path, GError **error);

#endif
