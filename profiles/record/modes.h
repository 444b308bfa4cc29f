// The recording modes: how a program is built for each, and how its results are collected.
#ifndef PROFILES_RECORD_MODES_H
#define PROFILES_RECORD_MODES_H

#include "profiles/analysis/profile.h"
#include "profiles/runtime/region.h"

#define DEFAULT_MODE "trace"

#define MODES_HELP                                                                                 \
  "Modes:\n"                                                                                       \
  "  trace   exact calls and measured time for each call path (the default)\n"                     \
  "  light   exact calls and sampled wall time, at less cost; built as for trace\n"                \
  "  sample  sampled CPU stacks of uninstrumented code, by gperftools\n"                           \
  "  gprof   the classic -pg and gprof\n"                                                          \
  "  lines   how often each line ran, by gcov\n"

typedef struct Recording Recording;

// Each string holds options separated by spaces.
typedef struct {
  const char *flags;      // for every call of the compiler
  const char *gcc_flags;  // those that clang does not know
  const char *link_flags; // for an executable, after libatpos
  bool needs_dynamic_link;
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
