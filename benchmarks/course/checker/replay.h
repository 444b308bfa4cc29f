// Plays a script to the back end that this program was linked with.
#ifndef BENCHMARKS_COURSE_CHECKER_REPLAY_H
#define BENCHMARKS_COURSE_CHECKER_REPLAY_H

#include "benchmarks/course/checker/script.h"

typedef enum { AGREED, WRONG_ANSWER, CRASHED, HUNG, OUT_OF_MEMORY, EXITED } Ending;

typedef struct {
  Ending ending;
  uint32_t call;   // the one that went wrong
  uint32_t answer; // that it gave
  int signal;
} Replay;

// Each replay has a process of its own, so a back end may keep globals, leak or crash. It has hung
// once it has used `cpu_seconds`. What it prints is dropped, unless it `is_heard`.
Replay ReplayScript(const Script *script, double cpu_seconds, bool is_heard);

#endif
