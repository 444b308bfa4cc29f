// longjmp leaves functions without their exit hooks. `atpos-prof cc` has the linker send the
// program's jumps here first (--wrap), and these close the calls that a jump abandons.
#include "profiles/runtime/tracer.h"

#include <setjmp.h>

// glibc scrambles the stack pointer that setjmp saves, with a secret of the process.
#if defined(__x86_64__)
enum { STACK_POINTER_SLOT = 6, ROTATION = 17 };
#elif defined(__aarch64__)
enum { STACK_POINTER_SLOT = 13, ROTATION = 0 };
#else
#define IS_LAYOUT_UNKNOWN
#endif

#ifndef IS_LAYOUT_UNKNOWN

// The saved stack pointer, exclusive-or the secret.
static uintptr_t MaskedStack(const jmp_buf buffer) {
  uintptr_t saved = (uintptr_t)buffer->__jmpbuf[STACK_POINTER_SLOT];
  return saved >> ROTATION | saved << (-ROTATION & 63);
}

__attribute__((noinline)) static uintptr_t CallersStack(void) {
  return (uintptr_t)__builtin_dwarf_cfa();
}

// Saving a stack pointer that is known gives the secret away.
static uintptr_t TargetStack(const jmp_buf target) {
  jmp_buf here;
  (void)_setjmp(here);
  return MaskedStack(target) ^ MaskedStack(here) ^ CallersStack();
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
  AbandonFrames(tracer, frame);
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
