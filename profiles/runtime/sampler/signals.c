// Signals as the kernel has them, and the lock under which a walk borrows the program's handlers.
#include "profiles/runtime/sampler/sampler.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 10000 };   // about one walk
enum { HAS_TRAMPOLINE = 0x04000000 }; // SA_RESTORER, which libc's headers leave out

static void (*trampoline)(void);
static pid_t sampled_process;
static bool is_locked;

SignalSet AtposSetMask(SignalSet blocked) {
  SignalSet previous = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, &previous, sizeof blocked);
  return previous;
}

SignalAction AtposSetAction(int number, const SignalAction *action) {
  SignalAction previous = {0};
  syscall(SYS_rt_sigaction, number, action, &previous, sizeof(SignalSet));
  return previous;
}

SignalAction AtposOwnAction(void (*handler)(int, siginfo_t *, void *)) {
  unsigned long flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | (trampoline ? HAS_TRAMPOLINE : 0);
  return (SignalAction){handler, flags, trampoline, ALL_SIGNALS};
}

// A child of vfork or clone has no timer, and may have a copy of the lock that nobody will free.
SignalSet AtposLockHandlers(void) {
  SignalSet blocked = AtposSetMask(ALL_SIGNALS);
  while (getpid() == sampled_process && __atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
    AtposPause(PAUSE_NANOSECONDS);
  return blocked;
}

void AtposUnlockHandlers(SignalSet blocked) {
  if (getpid() == sampled_process)
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
  AtposSetMask(blocked);
}

// libc's trampoline has no name, but libc puts it into each action that it sets. On arm64 the
// kernel has its own, and libc leaves that field uninitialised.
void AtposPrepareSignals(void) {
  sampled_process = getpid();
  is_locked = false;
  SignalAction unchanged = AtposSetAction(SIGSEGV, NULL);
  __sigaction(SIGSEGV, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  SignalAction by_libc = AtposSetAction(SIGSEGV, &unchanged);
  trampoline = by_libc.flags & HAS_TRAMPOLINE ? by_libc.trampoline : NULL;
}
