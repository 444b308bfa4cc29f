// Stands in for the functions of libc that fail once any signal handler has run; signal(7) lists
// them. Each first takes the thread off the fast timer.
//
// Some sleep with a signal mask of their own. The kernel puts the old mask back after the first
// handler, and if that is a sample's, the awaited signal is blocked again before it is handled. So
// a sample leaves the sleep's mask in force, and the stand-in puts the old one back.
#include "profiles/runtime/sampler/sampler.h"

typedef struct {
  const sigset_t *mask; // NULL if it has none of its own
  uintptr_t frame;
  bool has_kept_mask;
  SignalSet old_mask;
} Sleep;

// A handler that leaves by longjmp leaves this behind, so it counts only just below its frame.
static __thread Sleep present;

SignalSet AtposMaskAtSignal(const ucontext_t *context) {
  enum { LIBC_FRAME_BYTES = 1024 };
  bool has_ended_sleep = present.mask && CALL_RESULT(context) == -EINTR &&
                         IsAfterSystemCall(context) &&
                         present.frame - STACK_POINTER(context) < LIBC_FRAME_BYTES;
  return (has_ended_sleep ? present.mask : &context->uc_sigmask)->__val[0];
}

void AtposKeepSleepMask(ucontext_t *context) {
  SignalSet mask = AtposMaskAtSignal(context);
  if (mask == context->uc_sigmask.__val[0] || present.has_kept_mask)
    return;
  present.has_kept_mask = true;
  present.old_mask = context->uc_sigmask.__val[0];
  context->uc_sigmask.__val[0] = mask;
}

static long RunSleep(AnyFunction *original, void *const arguments[6], const sigset_t *mask) {
  AtposPrepareSleep();
  Sleep outer = present; // a handler may sleep too
  present = (Sleep){.mask = mask, .frame = (uintptr_t)__builtin_frame_address(0)};
  uint64_t start = AtposReadNanoseconds();
  long result = CallAny(original, arguments);
  Sleep ended = present;
  present = outer;
  if (ended.has_kept_mask)
    AtposSetMask(ended.old_mask);
  AtposNoteWaking(start);
  return result;
}

#define SLEEP(name, mask) STAND_IN(name, RunSleep, mask)

SLEEP(sleep, NULL)
SLEEP(usleep, NULL)
SLEEP(nanosleep, NULL)
SLEEP(clock_nanosleep, NULL)
SLEEP(thrd_sleep, NULL)
SLEEP(pause, NULL)
SLEEP(sigwaitinfo, NULL)
SLEEP(sigtimedwait, NULL)
SLEEP(sem_timedwait, NULL)
SLEEP(sem_clockwait, NULL)
SLEEP(semop, NULL)
SLEEP(msgrcv, NULL)
SLEEP(select, NULL)
SLEEP(poll, NULL)
SLEEP(__poll_chk, NULL)
SLEEP(epoll_wait, NULL)

// The letter says which argument is the mask.
SLEEP(sigsuspend, a)
SLEEP(ppoll, d)
SLEEP(__ppoll_chk, d)
SLEEP(epoll_pwait, e)
SLEEP(epoll_pwait2, e)
SLEEP(pselect, f)

// A signal does these no harm, but a loop can wake by the clock in them too.
static long RunWait(AnyFunction *original, void *const arguments[6], bool may_be_timed) {
  if (!may_be_timed)
    return CallAny(original, arguments);
  uint64_t start = AtposReadNanoseconds();
  long result = CallAny(original, arguments);
  AtposNoteWaking(start);
  return result;
}

STAND_IN(pthread_cond_clockwait, RunWait, true)
STAND_IN(pthread_cond_timedwait, RunWait, true)
STAND_IN(read, RunWait, (size_t)c == sizeof(uint64_t)) // as from a timerfd

// On x86-64, glibc 2.35 would give dlsym the version of 2002, for another kind of condition.
#if defined(__x86_64__)
__attribute__((constructor(101))) static void FindNewerWait(void) {
  original_pthread_cond_timedwait =
      (AnyFunction *)dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
}
#endif
