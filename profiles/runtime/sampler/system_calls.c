// Stands in for prctl() and syscall(). By the second a thread can sleep without libc's functions
// for that. By either it can enter seccomp's strict mode, in which any system call of a sample's
// would kill it.
#include "profiles/runtime/sampler/sampler.h"

#include <linux/futex.h>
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

static bool IsEndedBySignal(long number, long operation, long timeout) {
  long command = (int)operation & FUTEX_CMD_MASK;
  if (number == SYS_futex)
    return timeout && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
  return number == SYS_nanosleep || number == SYS_clock_nanosleep || number == SYS_ppoll ||
         number == SYS_pselect6 || number == SYS_epoll_pwait || number == SYS_io_getevents ||
         number == SYS_io_uring_enter;
}

void AtposPause(long nanoseconds) {
  ORIGINAL(syscall)(SYS_nanosleep, (long)&(struct timespec){.tv_nsec = nanoseconds}, 0, 0, 0, 0, 0);
}

long StandIn_syscall(long number, long a, long b, long c, long d, long e, long f) {
  StopIf(number == SYS_seccomp && (int)a == SECCOMP_SET_MODE_STRICT && (int)b == 0 && c == 0);
  if (IsEndedBySignal(number, b, d))
    AtposPrepareSleep();
  return ORIGINAL(syscall)(number, a, b, c, d, e, f);
}
