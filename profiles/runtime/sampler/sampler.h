// The library that the recorder preloads into a program to sample it.
//
// Each thread has a timer on its own CPU clock. The timer's signal handler has gperftools walk the
// stack, and counts that stack straight into the shared region. There is nothing to write at the
// end, so no way of ending loses a sample. gperftools' own timer and file would not do: that timer
// outlives exec and kills the new program, and the file is written only by exit().
//
// Linux looks at CPU timers on each scheduler tick, 100 to 1,000 times a second, and that sets the
// rate. A timer on the wall clock could go faster, but would cut the program's sleeps short.
#ifndef PROFILES_RUNTIME_SAMPLER_SAMPLER_H
#define PROFILES_RUNTIME_SAMPLER_SAMPLER_H

#include "profiles/runtime/attach.h"

#include <signal.h>

// Not SIGPROF, which programs such as sort take as an order to quit. Hardly any program uses this
// one, and it is ignored if the handler is ever taken away.
#define SAMPLE_SIGNAL SIGURG

#pragma GCC visibility push(hidden)

// timers.c: starts this thread's timer, which ends with the thread.
void AtposSampleThread(void);

// unwind.c: call this once, before the first sample.
void AtposPrepareUnwinding(void);

// unwind.c: from a signal handler that will return to `trampoline`, gives the interrupted
// instruction and then each return address. Says how many there are.
int AtposUnwind(const void *trampoline, void *addresses[MAX_SAMPLE_DEPTH]);

// stacks.c: adds one sample of such a stack to the region.
void AtposCountStack(void *const *addresses, int depth, uint64_t nanoseconds);

#pragma GCC visibility pop

#endif
