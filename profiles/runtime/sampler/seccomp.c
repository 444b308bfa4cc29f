// Stops sampling a thread that enters seccomp's strict mode, in which any system call that a sample
// makes would kill it. There are two ways in.
#include "profiles/runtime/sampler/sampler.h"

#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

static void StopIf(bool turns_strict) {
  if (!turns_strict || !atpos_region)
    return;
  AtposStopTimer();
  atpos_region->lost[LOSS_SECCOMP] = true;
}

static long RunPrctl(AnyFunction *original, void *const arguments[6]) {
  StopIf((int)(intptr_t)arguments[0] == PR_SET_SECCOMP &&
         (int)(intptr_t)arguments[1] == SECCOMP_MODE_STRICT);
  return CallAny(original, arguments);
}

STAND_IN(prctl, RunPrctl)

// This one has a seventh argument.
typedef long SystemCall(long number, long a, long b, long c, long d, long e, long f);
SystemCall StandIn_syscall __asm__("syscall");
FIND_ORIGINAL_AS(syscall, SystemCall)

long StandIn_syscall(long number, long a, long b, long c, long d, long e, long f) {
  StopIf(number == SYS_seccomp && (int)a == SECCOMP_SET_MODE_STRICT && (int)b == 0 && c == 0);
  return ORIGINAL(syscall)(number, a, b, c, d, e, f);
}
