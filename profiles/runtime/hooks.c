// The two functions that -finstrument-functions calls, at each entry and each exit.
//
// They run millions of times a second, so the usual case makes no call and saves no register. All
// else goes to a function of its own, as the hook's last step. The straight path is the light
// mode's: beside reading the clock, a jump costs the trace mode nothing.
#include "profiles/runtime/tracer.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HOOK __attribute__((aligned(CACHE_LINE))) void
#define RARELY_CALLED __attribute__((noinline)) static

static inline uint32_t *CacheEntry(Tracer *tracer, uint32_t caller, uintptr_t function) {
  return &tracer->path_cache[((function >> 4) + caller * 37U) % PATH_CACHE_SIZE];
}

static inline void PushFrame(Tracer *tracer, Frame frame, uint32_t path) {
  Frame *top = ++tracer->top;
  KEEP_ORDER();
  *top = frame;
  tracer->shared->current = path;
}

static inline bool IsStackFull(const Tracer *tracer) {
  return tracer->top == &tracer->frames[MAX_FRAMES - 1];
}

RARELY_CALLED void EnterUncached(Tracer *tracer, uintptr_t function, uintptr_t stack) {
  uint32_t caller = tracer->shared->current;
  uint32_t path = AtposFindPath(tracer, caller, function);
  *CacheEntry(tracer, caller, function) = path;
  tracer->paths[path].calls++;
  if (IsStackFull(tracer)) {
    atpos_region->lost[LOSS_STACK_FULL] = true;
    tracer->frames_missed++;
  } else {
    PushFrame(tracer, (Frame){function, stack, caller}, path ? path : caller);
  }
}

static inline void Enter(Tracer *tracer, uintptr_t function, uintptr_t stack) {
  uint32_t caller = tracer->shared->current;
  uint32_t path = *CacheEntry(tracer, caller, function);
  SharedPath *cached = &tracer->paths[path];
  if (UNLIKELY(cached->function != function || cached->parent != caller || IsStackFull(tracer))) {
    EnterUncached(tracer, function, stack);
    return;
  }
  cached->calls++;
  PushFrame(tracer, (Frame){function, stack, caller}, path);
}

// Some functions were left without their exit hook, in a way that jumps.c did not see.
RARELY_CALLED void ExitUnbalanced(Tracer *tracer, uintptr_t function) {
  if (tracer->frames_missed > 0) {
    tracer->frames_missed--;
    return;
  }
  atpos_region->lost[LOSS_UNBALANCED] = true;
  Frame *frame = tracer->top;
  while (frame > tracer->frames && frame->function != function)
    frame--;
  if (frame > tracer->frames)
    PopFrames(tracer, frame);
}

static inline void Exit(Tracer *tracer, uintptr_t function) {
  if (UNLIKELY(tracer->top->function != function || tracer->frames_missed > 0))
    ExitUnbalanced(tracer, function);
  else
    PopFrames(tracer, tracer->top);
}

RARELY_CALLED void EnterFirst(uintptr_t function, uintptr_t stack) {
  Tracer *tracer = AtposStartThread();
  if (tracer)
    Enter(tracer, function, stack);
}

RARELY_CALLED void EnterOnSystemClock(Tracer *tracer, uintptr_t function, uintptr_t stack) {
  ChargeTime(tracer, ATPOS_CLOCK_MONOTONIC);
  Enter(tracer, function, stack);
}

RARELY_CALLED void ExitOnSystemClock(Tracer *tracer, uintptr_t function) {
  ChargeTime(tracer, ATPOS_CLOCK_MONOTONIC);
  Exit(tracer, function);
}

static inline void EnterHook(uintptr_t function, uintptr_t stack, bool reads_clock) {
  KEEP_ORDER(); // atpos_hooks is read first
  Tracer *tracer = atpos_tracer;
  if (UNLIKELY(!tracer)) {
    EnterFirst(function, stack);
  } else if (reads_clock && UNLIKELY(tracer->clock != ATPOS_CLOCK_COUNTER)) {
    EnterOnSystemClock(tracer, function, stack);
  } else {
    if (reads_clock)
      ChargeTime(tracer, ATPOS_CLOCK_COUNTER);
    Enter(tracer, function, stack);
  }
}

static inline void ExitHook(uintptr_t function, bool reads_clock) {
  KEEP_ORDER(); // atpos_hooks is read first
  Tracer *tracer = atpos_tracer;
  if (UNLIKELY(!tracer))
    return;
  if (reads_clock && UNLIKELY(tracer->clock != ATPOS_CLOCK_COUNTER)) {
    ExitOnSystemClock(tracer, function);
  } else {
    if (reads_clock)
      ChargeTime(tracer, ATPOS_CLOCK_COUNTER);
    Exit(tracer, function);
  }
}

HOOK __cyg_profile_func_enter(void *function, void *call_site) {
  (void)call_site;
  uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
  if (LIKELY(atpos_hooks == HOOKS_COUNT))
    EnterHook((uintptr_t)function, stack, false);
  else if (atpos_hooks == HOOKS_TIME)
    EnterHook((uintptr_t)function, stack, true);
}

HOOK __cyg_profile_func_exit(void *function, void *call_site) {
  (void)call_site;
  if (LIKELY(atpos_hooks == HOOKS_COUNT))
    ExitHook((uintptr_t)function, false);
  else if (atpos_hooks == HOOKS_TIME)
    ExitHook((uintptr_t)function, true);
}
