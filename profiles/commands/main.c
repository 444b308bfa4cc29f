// atpos-prof: records profiles of C programs, and reads them.
#include "profiles/commands/commands.h"
#include "profiles/support/dispatch.h"

static const Command commands[] = {
    {"cc", RunCc, "compile and link a program for profiling"},
    {"record", RunRecord, "run that program and save its profile"},
    {"report", RunReport, "show where the time went, or export a profile"},
    {"diff", RunDiff, "compare two profiles"},
    {"amdahl", RunAmdahl, "predict the gain from speeding up some functions"},
    {"annotate", RunAnnotate, "show how often each line ran"},
};

static const Program program = {
    .name = "atpos-prof",
    .summary = "Profile a C program, or read a profile that gprof printed.",
    .example = "  atpos-prof cc -O2 -o demo demo.c\n"
               "  atpos-prof record -o demo.json -- ./demo\n"
               "  atpos-prof report demo.json\n",
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
};

int main(int argc, char **argv) {
  return RunProgram(&program, argc, argv);
}
