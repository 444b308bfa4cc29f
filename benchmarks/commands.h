// The commands of atpos, one folder each. See profiles/support/dispatch.h.
#ifndef BENCHMARKS_COMMANDS_H
#define BENCHMARKS_COMMANDS_H

int RunStudy(int argc, char **argv);
int RunBench(int argc, char **argv);
int RunGen(int argc, char **argv);
int RunGrade(int argc, char **argv);

#endif
