// atpos: runs the case study, and what it is made of.
#include "benchmarks/commands.h"
#include "profiles/support/dispatch.h"

// The handout leaves out the folders of the commands that its labs do not use.
static const Command commands[] = {
#if __has_include("benchmarks/study/study.h")
    {"study", RunStudy, "link one program with every back end, and show where the time goes"},
    {"bench", RunBench, "time the back ends beside GNU ld and mold"},
#endif
#if __has_include("benchmarks/workload/gen.h")
    {"gen", RunGen, "write the m68k workload as objects and an archive"},
#endif
    {"grade", RunGrade, "grade a submission to one of the labs"},
};

static const Program program = {
    .name = "atpos",
    .summary = "Watch a linker's profile change as its data structures do.",
#if __has_include("benchmarks/study/study.h")
    .example = "  atpos study\n"
               "  atpos study --out hello-study hello.c -lm\n",
#else
    .example = "  atpos grade --help\n",
#endif
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
};

int main(int argc, char **argv) {
  return RunProgram(&program, argc, argv);
}
