// What each thread keeps to itself in the trace and light modes.
//
// Invariant: `shared->current` is the path of the function that is running, and there is one frame
// for each open call, which holds the path to go back to. A signal handler may run its own hooks
// between any two steps of a hook. That is safe because a hook claims a frame before it fills it,
// reads it before it gives it up, and a handler leaves `current` and `top` as it found them.
#ifndef PROFILES_RUNTIME_TRACER_H
#define PROFILES_RUNTIME_TRACER_H

#include "profiles/runtime/attach.h"

enum {
  MAX_FRAMES = 1 << 20, // more than an 8 MB stack can hold
  PATH_CACHE_SIZE = 1 << 12,
};

typedef struct {
  uintptr_t function;
  uintptr_t stack; // the function's stack pointer, by which longjmp's target is found
  uint32_t caller; // a path
} Frame;

typedef struct Tracer {
  Frame *top; // frames[0] is never used, so that there is always a top
  SharedThread *shared;
  SharedPath *paths;
  bool reads_clock;
  AtposClock clock;
  uint32_t root;
  uint64_t frames_missed; // open calls for which there was no room
  struct Tracer *next_idle;
  uint32_t path_cache[PATH_CACHE_SIZE]; // by a hash of caller and function
  Frame frames[MAX_FRAMES];
} Tracer;

// Keeps the compiler from reordering the steps that a signal handler may come between.
#define KEEP_ORDER() __atomic_signal_fence(__ATOMIC_SEQ_CST)

void __cyg_profile_func_enter(void *function, void *call_site);
void __cyg_profile_func_exit(void *function, void *call_site);

#pragma GCC visibility push(hidden)

// NULL until the thread's first hook, and whenever nothing is recording.
extern __thread Tracer *atpos_tracer;

// Off until the runtime has started, and afterwards if nothing is recording. An ifunc's resolver
// runs so early that a static program has no thread-local variables yet, so look at this first.
typedef enum { HOOKS_OFF, HOOKS_COUNT, HOOKS_TIME } HookWork;
extern HookWork atpos_hooks;

// threads.c: call this once, before any thread starts.
void AtposFollowThreads(void);

// threads.c: gives this thread a tracer, if it can have one.
Tracer *AtposStartThread(void);

// paths.c: finds or adds the path on which `caller` calls `function`. Takes time linear in the
// caller's children. It is 0 if there is no room.
uint32_t AtposFindPath(Tracer *tracer, uint32_t caller, uintptr_t function);

// paths.c: the node that a new thread's tree hangs from, or 0. If an ended process has left a tree,
// the thread counts on in that, so a script that runs one program many times needs few paths.
uint32_t AtposTakeTree(void);

#pragma GCC visibility pop

// Gives the time since the last hook to the function that is running.
static inline void ChargeTime(Tracer *tracer, AtposClock clock) {
  uint64_t now = AtposReadClock(clock);
  KEEP_ORDER();
  SharedThread *shared = tracer->shared;
  int64_t elapsed = (int64_t)(now - shared->last_ticks);
  // Otherwise a signal handler came after the reading, and has charged this time already.
  if (__builtin_expect(elapsed > 0, 1)) {
    shared->last_ticks = now;
    tracer->paths[shared->current].ticks += (uint64_t)elapsed;
  }
}

static inline void ChargeTimeIfTracing(Tracer *tracer) {
  if (tracer->reads_clock)
    ChargeTime(tracer, tracer->clock);
}

// Gives the time since the last hook to nobody: the profiler used it.
static inline void SkipTime(Tracer *tracer) {
  if (tracer->reads_clock)
    tracer->shared->last_ticks = AtposReadClock(tracer->clock);
}

// Closes this frame and all above it.
static inline void PopFrames(Tracer *tracer, Frame *lowest) {
  tracer->shared->current = lowest->caller;
  KEEP_ORDER();
  tracer->top = lowest - 1;
}

// The same for calls that were left without their exit hooks. There may be none.
static inline void AbandonFrames(Tracer *tracer, Frame *lowest) {
  if (lowest <= tracer->top) {
    ChargeTimeIfTracing(tracer);
    tracer->frames_missed = 0;
    PopFrames(tracer, lowest);
  }
}

#endif
