// Running independent jobs on several cores.
#ifndef LINKER_SUPPORT_PARALLEL_H
#define LINKER_SUPPORT_PARALLEL_H

#include <stdint.h>

// Unless asked for more, a link takes no more than the usual number: reading the inputs is serial.
enum { USUAL_THREADS = 8, MOST_THREADS = 64 };

typedef void Job(void *context, uint32_t number);

// The cores that this process may use and has addresses for, up to USUAL_THREADS.
unsigned CountUsableCores(void);

// Starts threads that help with every later ParallelFor, until the process ends.
void StartHelpers(unsigned count);

// Runs the jobs 0 to count - 1, each once and in no fixed order, and returns when all are done. A
// job writes only to what its number gives it, which is why no result depends on the threads.
void ParallelFor(uint32_t count, Job *job, void *context);

// The same for the ranges [from, to) of `step` items that make up `count`. A job calls this to
// share out a very large object or section, which would otherwise have one core to itself.
typedef void RangeJob(void *context, uint32_t from, uint32_t to);
void ParallelForRanges(uint32_t count, uint32_t step, RangeJob *job, void *context);

// Ranges are started from left to right. So a job may end with a step that must be taken in that
// order: it waits until the turn is its `from`, takes the step, and sets the turn to its `to`.
typedef _Atomic uint32_t Turn;
void AwaitTurn(const Turn *turn, uint32_t from);

// Steps that take some tenths of a millisecond.
enum { ENTRIES_PER_RANGE = 1 << 14, SECTIONS_PER_RANGE = 1 << 9 };

// As ParallelFor, but the calling thread also runs `finish` for 0 to count - 1 in this order, each
// as soon as it can after that job.
void ParallelForThenInOrder(uint32_t count, Job *job, Job *finish, void *context);

#endif
