// atpos: runs the case study, and what it is made of.
#include "benchmarks/commands.h"
#include "profiles/support/dispatch.h"

static const Command commands[] = {
    {"study", RunStudy, "link one program with every back end, and show where the time goes"},
    {"bench", RunBench, "time the back ends beside GNU ld and mold"},
    {"gen", RunGen, "write the m68k workload as objects and an archive"},
    {"grade", RunGrade, "grade a submission to one of the labs"},
};

static const Program program = {
    .name = "atpos",
    .summary = "Watch a linker's profile change as its data structures do.",
    .example = "  atpos study\n"
               "  atpos study --out hello-study hello.c -lm\n",
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
};

int main(int argc, char **argv) {
  return RunProgram(&program, argc, argv);
}
