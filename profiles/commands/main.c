// atpos-prof: records profiles of programs, and reads them.
#include "profiles/commands/commands.h"
#include "profiles/support/dispatch.h"

static const Command commands[] = {
    {"record", RunRecord, "run any program and save its profile"},
    {"report", RunReport, "show where the time went, or export a profile"},
    {"annotate", RunAnnotate, "show the time or count of each line"},
    {"compare", RunCompare, "run two commands, and say which is faster and why"},
    {"diff", RunDiff, "compare two profiles that were recorded earlier"},
    {"amdahl", RunAmdahl, "predict the gain from speeding up some functions"},
    {"growth", RunGrowth, "predict which function will hurt at a larger size"},
    {"cc", RunCc, "build a C program whose calls are counted"},
    {"c++", RunCxx, "the same for C++"},
};

static const Program program = {
    .name = "atpos-prof",
    .summary = "Profile a program, or read a profile from gprof or perf.",
    .example = "  atpos-prof record -o demo.json -- ./demo\n"
               "  atpos-prof report demo.json\n"
               "  atpos-prof compare ./demo ./faster-demo\n"
               "  atpos-prof growth --sizes 1000,2000,4000 -- ./demo {n}\n",
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
};

int main(int argc, char **argv) {
  return RunProgram(&program, argc, argv);
}
