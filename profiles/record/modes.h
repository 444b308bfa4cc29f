// The recording modes: how a program is built for each, and how its results are collected.
#ifndef PROFILES_RECORD_MODES_H
#define PROFILES_RECORD_MODES_H

#include "profiles/analysis/profile.h"
#include "profiles/runtime/region.h"

#define DEFAULT_MODE "trace"

#define MODES_HELP                                                                                 \
  "Modes:\n"                                                                                       \
  "  sample  sampled CPU stacks and lines of any program, by gperftools\n"                         \
  "  trace   exact calls and measured time for each call path\n"                                   \
  "  light   exact calls and sampled wall time, at less cost; built as for trace\n"                \
  "  gprof   the classic -pg and gprof\n"                                                          \
  "  lines   how often each line ran, by gcov\n"

typedef struct Recording Recording;

// Each string holds options separated by spaces, or is NULL.
typedef struct {
  const char *flags;         // for every call of the compiler
  const char *gcc_flags;     // those that clang does not know
  const char *gxx_flags;     // more of them, for C++
  const char *clangxx_flags; // for C++ with clang
  const char *link_flags;    // for an executable, after libatpos; NULL if it needs no libatpos
  const char *clangxx_link_flags;
} BuildFlags;

typedef struct {
  const char *name;
  BuildKind build;
  bool hooks_read_clock;
  bool (*collect)(Recording *recording, Profile *profile, GError **error);
} Mode;

// For a name that is not a mode's, lists the choices and exits 2.
const Mode *ChooseMode(const char *name);

// The first mode that records such a build.
const Mode *ModeOfBuild(BuildKind build);

const BuildFlags *FlagsOfBuild(BuildKind build);

#endif
