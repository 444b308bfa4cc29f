// longjmp leaves functions without their exit hooks. `atpos-prof cc` has the linker send the
// program's jumps here first (--wrap), and these close the calls that a jump abandons.
#include "profiles/runtime/tracer.h"

#include <setjmp.h>

#ifdef __x86_64__

// glibc scrambles the saved stack pointer with a secret, which it keeps in the thread's header.
static uintptr_t TargetStack(const jmp_buf target) {
  enum { STACK_POINTER_SLOT = 6, ROTATION = 17 };
  uintptr_t secret;
  __asm__("mov %%fs:0x30, %0" : "=r"(secret));
  uintptr_t saved = (uintptr_t)target->__jmpbuf[STACK_POINTER_SLOT];
  return (saved >> ROTATION | saved << (64 - ROTATION)) ^ secret;
}

// The search goes inwards, because a handler's frames may be on another stack.
static void CloseAbandonedCalls(const jmp_buf target) {
  Tracer *tracer = atpos_tracer;
  if (!tracer)
    return;
  uintptr_t stack = TargetStack(target);
  Frame *frame = &tracer->frames[1];
  while (frame <= tracer->top && frame->stack > stack)
    frame++;
  // This one called setjmp. Any more with the same stack pointer were inlined into it.
  if (frame <= tracer->top && frame->stack == stack)
    frame++;
  if (frame <= tracer->top) {
    ChargeTimeIfTracing(tracer);
    tracer->frames_missed = 0;
    PopFrames(tracer, frame);
  }
}

#else

// The next exit hook that does not match closes them, and the profile gets a warning.
static void CloseAbandonedCalls(const jmp_buf target) {
  (void)target;
}

#endif

#define WRAP_JUMP(name)                                                                            \
  _Noreturn void __real_##name(jmp_buf target, int value);                                         \
  _Noreturn void __wrap_##name(jmp_buf target, int value) {                                        \
    CloseAbandonedCalls(target);                                                                   \
    __real_##name(target, value);                                                                  \
  }

WRAP_JUMP(longjmp)
WRAP_JUMP(_longjmp)
WRAP_JUMP(siglongjmp)
WRAP_JUMP(__longjmp_chk)
