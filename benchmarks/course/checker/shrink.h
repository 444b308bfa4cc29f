// Makes a failing script as short, and its numbers as small, as it can.
#ifndef BENCHMARKS_COURSE_CHECKER_SHRINK_H
#define BENCHMARKS_COURSE_CHECKER_SHRINK_H

#include "benchmarks/course/checker/replay.h"
#include <time.h>

typedef struct {
  Script script;
  Replay replay;
} Failure;

// The script keeps failing in the same way. A script that hangs is slow to try, so the search stops
// at `deadline`, with the best that it has by then.
void Shrink(Failure *failure, time_t deadline);

#endif
