// Turns the hooks on, and measures what they cost in this very process, by calling an empty
// function through them.
//
// In the trace mode each hook reads the clock once, so every interval holds the end of one hook and
// the start of the next. The interval inside the empty function is what a call adds to the callee;
// the rest is what it adds to the caller. Without a clock in the hooks, only the sum can be timed.
#include "profiles/runtime/tracer.h"

#include <unistd.h>

enum { BATCHES = 15, CALLS_IN_BATCH = 400 };

__attribute__((noinline)) static void EmptyFunction(void) {
  __cyg_profile_func_enter(EmptyFunction, NULL);
  __cyg_profile_func_exit(EmptyFunction, NULL);
}

static uint64_t Median(uint64_t values[BATCHES]) {
  for (int sorted = 1; sorted < BATCHES; sorted++) {
    uint64_t value = values[sorted];
    int place = sorted;
    for (; place > 0 && values[place - 1] > value; place--)
      values[place] = values[place - 1];
    values[place] = value;
  }
  return values[BATCHES / 2];
}

static HookCost MeasureHookCost(Tracer *tracer) {
  SharedPath *path =
      &tracer->paths[AtposFindPath(tracer, tracer->shared->current, (uintptr_t)EmptyFunction)];
  uint64_t whole[BATCHES];
  uint64_t inside[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) {
    path->ticks = 0;
    uint64_t start = AtposReadClockInOrder(tracer->clock);
    for (int call = 0; call < CALLS_IN_BATCH; call++)
      EmptyFunction();
    whole[batch] = AtposReadClockInOrder(tracer->clock) - start;
    inside[batch] = tracer->reads_clock ? path->ticks : whole[batch] / 2;
  }
  PUBLISH(path->function, 0);
  SkipTime(tracer);

  double callee_ticks = (double)Median(inside) / CALLS_IN_BATCH;
  return (HookCost){callee_ticks, (double)Median(whole) / CALLS_IN_BATCH - callee_ticks};
}

// This runs before every constructor, even libc's, which would set `environ`. So no constructor can
// hide the recorder by clearing the environment. Calls until now go uncounted.
static void StartHooks(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  if (!environ)
    environ = environment;
  if (!AtposAttach(BUILD_HOOKS))
    return;
  AtposFollowThreads();
  atpos_hooks = atpos_region->hooks_read_clock ? HOOKS_TIME : HOOKS_COUNT;
  Tracer *tracer = AtposStartThread();
  if (tracer && !__atomic_exchange_n(&atpos_region->is_calibrated, true, __ATOMIC_RELAXED))
    atpos_region->hook_cost = MeasureHookCost(tracer);
}

static __typeof__(StartHooks) *start __attribute__((section(".preinit_array"), used)) = StartHooks;
