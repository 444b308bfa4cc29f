// The commands of atpos-prof, one file each. See profiles/support/dispatch.h.
#ifndef PROFILES_COMMANDS_COMMANDS_H
#define PROFILES_COMMANDS_COMMANDS_H

int RunCc(int argc, char **argv);
int RunCxx(int argc, char **argv);
int RunRecord(int argc, char **argv);
int RunReport(int argc, char **argv);
int RunCompare(int argc, char **argv);
int RunDiff(int argc, char **argv);
int RunAmdahl(int argc, char **argv);
int RunAnnotate(int argc, char **argv);
int RunGrowth(int argc, char **argv);

#endif
