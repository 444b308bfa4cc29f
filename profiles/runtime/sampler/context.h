// What a signal handler can tell from the registers of the code that it has interrupted.
#ifndef PROFILES_RUNTIME_SAMPLER_CONTEXT_H
#define PROFILES_RUNTIME_SAMPLER_CONTEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__)

#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.gregs[REG_RSP])
#define NEXT_INSTRUCTION(context) ((uintptr_t)(context)->uc_mcontext.gregs[REG_RIP])
#define CALL_RESULT(context) ((long)(context)->uc_mcontext.gregs[REG_RAX])
#define THIRD_ARGUMENT(context) ((long)(context)->uc_mcontext.gregs[REG_RDX])
enum { RED_ZONE_BYTES = 128, LEAST_STACK_BYTES = 2048, SHOWS_PAGE_FAULTS = true };

// The instruction `syscall` leaves the address of the next one in rcx.
static inline bool IsAfterSystemCall(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
}

// The processor sets this flag for an instruction that it will try again.
static inline bool IsAfterPageFault(const ucontext_t *context) {
  enum { RESUME_FLAG = 1 << 16 };
  return context->uc_mcontext.gregs[REG_EFL] & RESUME_FLAG;
}

#elif defined(__aarch64__)

#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.sp)
#define NEXT_INSTRUCTION(context) ((uintptr_t)(context)->uc_mcontext.pc)
#define CALL_RESULT(context) ((long)(context)->uc_mcontext.regs[0])
#define THIRD_ARGUMENT(context) ((long)(context)->uc_mcontext.regs[2])
enum { RED_ZONE_BYTES = 0, LEAST_STACK_BYTES = 5120, SHOWS_PAGE_FAULTS = false };

// The page before this one may not be there to read.
static inline bool IsAfterSystemCall(const ucontext_t *context) {
  const uint32_t svc = 0xd4000001;
  uintptr_t next = context->uc_mcontext.pc;
  return next % 4096 != 0 && ((const uint32_t *)next)[-1] == svc;
}

static inline bool IsAfterPageFault(const ucontext_t *context) {
  (void)context;
  return false;
}

#else
#error "the sampler knows only x86-64 and arm64"
#endif

#endif
