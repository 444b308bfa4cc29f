// What count_launcher.c, which starts valgrind, and counter.c, which reads its files, agree on.
//
// An image is one program, from the exec that loads it, with the children that it forks. Each of
// its processes has files named count-KIND-TIME-FIRST_PID.PID: that name itself for its last part,
// NAME.1 and so on for the parts before, and NAME.log.
#ifndef PROFILES_RECORD_COUNT_LAUNCHER_H
#define PROFILES_RECORD_COUNT_LAUNCHER_H

#include "profiles/record/counter.h"

#define COUNTS_PREFIX "count-"

enum { NOT_EXECUTABLE_STATUS = 126, NOT_FOUND_STATUS = 127 }; // as a shell exits

// When an image writes a part of its counts.
typedef enum {
  IMAGE_PLAIN,   // only at its end, as it neither forks nor execs
  IMAGE_WATCHED, // also on entering one of the functions below
  IMAGE_CLOCKED, // every few thousand blocks, as it has no symbols to know those functions by
} ImageKind;

// system, popen, posix_spawn and the other forms of exec all go through these.
static const char *const fork_functions[] = {"fork", "_Fork", "vfork", "clone", NULL};
static const char *const exec_functions[] = {"execve", "execveat", "fexecve", NULL};

// The command that counts these arguments. It leaves its files in `folder`, an absolute path.
GStrv CountingCommand(const char *const *arguments, Counting counting, const char *folder);

#endif
