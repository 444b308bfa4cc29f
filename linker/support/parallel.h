// Running independent jobs on several cores.
#ifndef LINKER_SUPPORT_PARALLEL_H
#define LINKER_SUPPORT_PARALLEL_H

#include <stdint.h>

enum { MOST_THREADS = 64 };

typedef void Job(void *context, uint32_t number);

// Runs the jobs 0 to count - 1, each once and in no fixed order, and returns when all are done. A
// job writes only to what its number gives it, which is why no result depends on `threads`.
void ParallelFor(unsigned threads, uint32_t count, Job *job, void *context);

unsigned CountUsableCores(void);

#endif
