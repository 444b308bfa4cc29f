// The tables of modes and of their compiler flags.
#include "profiles/record/modes.h"

#include "profiles/record/recording.h"
#include "profiles/support/dispatch.h"

static const Mode modes[] = {
    {"trace", BUILD_HOOKS, true, CollectPaths},      {"light", BUILD_HOOKS, false, CollectPaths},
    {"sample", BUILD_SAMPLE, false, CollectSamples}, {"gprof", BUILD_GPROF, false, CollectGprof},
    {"lines", BUILD_LINES, false, CollectLines},
};

#define NO_HOOKS_IN "-finstrument-functions-exclude-file-list="

static const BuildFlags builds[BUILD_KINDS] = {
    // libc has hooks that do nothing, so libatpos's must be asked for. Shared libraries find the
    // probes in the executable.
    //
    // Only gcc can leave system headers without hooks. In C it counts a function as theirs if they
    // merely declare it, such as a program's own malloc, so there the list is shorter.
    //
    // clang runs no exit hooks when an exception passes. runtime/exceptions.c makes up for that.
    // It tells calls apart by their stack frames, so none may be inlined.
    [BUILD_HOOKS] =
        {
            .flags = "-DATPOS_PROBES -finstrument-functions",
            .gcc_flags = NO_HOOKS_IN "-gnu/bits/,/usr/include/linux/,/usr/lib/gcc/,/include/c++/",
            .gxx_flags = NO_HOOKS_IN "/usr/include/,/usr/local/include/",
            .clangxx_flags = "-fno-inline",
            .link_flags = "-Wl,-u,__cyg_profile_func_enter,-u,AtposCountError "
                          "-Wl,--export-dynamic-symbol=Atpos*,-u,__wrap_longjmp "
                          "-Wl,--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp "
                          "-Wl,--wrap=__longjmp_chk",
            .clangxx_link_flags = "-Wl,-u,__wrap___gxx_personality_v0,--wrap=__gxx_personality_v0",
        },

    // Folding would merge two functions. Nothing here may change what the program does.
    [BUILD_SAMPLE] = {.gcc_flags = "-fno-ipa-icf"},

    // gprof skips symbols such as f.isra.0 and f.cold, and charges them to the symbol before.
    [BUILD_GPROF] = {.flags = "-pg -fno-omit-frame-pointer -fno-optimize-sibling-calls",
                     .gcc_flags = "-fno-ipa-sra -fno-ipa-cp -fno-ipa-icf -fno-partial-inlining "
                                  "-fno-reorder-blocks-and-partition",
                     .link_flags = "-Wl,-u,AtposStartGprof"},

    // The optimiser moves and merges lines, and this mode measures no time.
    [BUILD_LINES] = {.flags = "--coverage -fprofile-update=atomic -O0",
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
