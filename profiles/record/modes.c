// The tables of modes and of their compiler flags.
#include "profiles/record/modes.h"

#include "profiles/record/recording.h"
#include "profiles/support/dispatch.h"

static const Mode modes[] = {
    {"trace", BUILD_HOOKS, true, CollectPaths},      {"light", BUILD_HOOKS, false, CollectPaths},
    {"sample", BUILD_SAMPLE, false, CollectSamples}, {"gprof", BUILD_GPROF, false, CollectGprof},
    {"lines", BUILD_LINES, false, CollectLines},
};

static const BuildFlags builds[BUILD_KINDS] = {
    // libc has hooks that do nothing, so libatpos's must be asked for. Shared libraries find the
    // probes in the executable.
    [BUILD_HOOKS] = {.flags = "-DATPOS_PROBES -finstrument-functions",
                     .gcc_flags = "",
                     .link_flags = "-Wl,-u,__cyg_profile_func_enter,-u,AtposCountError "
                                   "-Wl,--export-dynamic-symbol=Atpos*,-u,__wrap_longjmp "
                                   "-Wl,--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp "
                                   "-Wl,--wrap=__longjmp_chk"},

    // A tail call would take the caller off the stack, and folding would merge two functions.
    [BUILD_SAMPLE] = {.flags = "-fno-optimize-sibling-calls",
                      .gcc_flags = "-fno-ipa-icf",
                      .link_flags = "-Wl,-u,AtposStartSample -lprofiler",
                      .needs_dynamic_link = true},

    // gprof skips symbols such as f.isra.0 and f.cold, and charges them to the symbol before.
    [BUILD_GPROF] = {.flags = "-pg -fno-omit-frame-pointer -fno-optimize-sibling-calls",
                     .gcc_flags = "-fno-ipa-sra -fno-ipa-cp -fno-ipa-icf -fno-partial-inlining "
                                  "-fno-reorder-blocks-and-partition",
                     .link_flags = "-Wl,-u,AtposStartGprof"},

    // The optimiser moves and merges lines, and this mode measures no time.
    [BUILD_LINES] = {.flags = "--coverage -fprofile-update=atomic -O0",
                     .gcc_flags = "",
                     .link_flags = "-Wl,-u,AtposStartLines"},
};

const Mode *ChooseMode(const char *name) {
  return CHOOSE_ROW("mode", name, modes);
}

const Mode *ModeOfBuild(BuildKind build) {
  const Mode *mode = modes;
  while (mode->build != build)
    mode++;
  return mode;
}

const BuildFlags *FlagsOfBuild(BuildKind build) {
  return &builds[build];
}
