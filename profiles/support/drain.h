// The supervisor's two pipes, which take any amount of output in constant memory.
//
// Standard output goes into a hash. The start of standard error is passed on, and the rest dropped.
// /dev/null would not do: it checks nothing, and some programs do less work when they find it.
#ifndef PROFILES_SUPPORT_DRAIN_H
#define PROFILES_SUPPORT_DRAIN_H

#include "profiles/support/job.h"

bool OpenDrains(void);

// In the child: makes them its standard output and error.
void WriteToDrains(void);

// Waits once, for `file` or for output, and says whether `file` is readable. It needs no drains.
bool DrainUntilReadable(int file, double seconds);

// Takes what is left, and sets the outcome's `output_hash` and `output_bytes`.
void FinishDrains(Outcome *outcome);

// The same hash, of a file.
bool HashFile(const char *path, uint64_t *hash);

#endif
