// The library that the recorder preloads into a program to sample it.
//
// Each thread has a timer on its own CPU clock. The timer's signal handler has gperftools walk the
// stack, and counts that stack straight into the shared region. There is nothing to write at the
// end, so no way of ending loses a sample. gperftools' own timer and file would not do: that timer
// outlives exec and kills the new program, and the file is written only by exit().
//
// The program must end as it would have without us. So a sample uses nothing of the program's:
//
//   timers.c      not one of its signals
//   side_stack.c  not its stacks, which may have no room
//   unwind.c      not its locks, nor its handlers when a walk goes wrong
//
// A preloaded library's functions come before libc's, and these files stand in for a few of them.
#ifndef PROFILES_RUNTIME_SAMPLER_SAMPLER_H
#define PROFILES_RUNTIME_SAMPLER_SAMPLER_H

#include "profiles/runtime/attach.h"

#include <dlfcn.h>
#include <signal.h>

// The function that a stand-in hides. A lookup takes locks and kilobytes of stack, and clears
// dlerror(). So FIND_ORIGINAL does it at the start, unless an earlier constructor needs it first.
#define ORIGINAL(name) (Find_##name(), original_##name)
#define FIND_ORIGINAL(name)                                                                        \
  static __typeof__(name) *original_##name;                                                        \
  __attribute__((constructor)) static void Find_##name(void) {                                     \
    if (!original_##name)                                                                          \
      original_##name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                               \
  }

// These two are in the kernel's form. libc's form cannot name the signals that libc keeps.
typedef uint64_t SignalSet;
typedef struct {
  void (*handler)(int, siginfo_t *, void *);
  unsigned long flags;
  void (*trampoline)(void); // to which the handler returns
  SignalSet blocked;
} SignalAction;

#define ALL_SIGNALS UINT64_MAX
#define SIGNAL_BIT(number) ((SignalSet)1 << ((number)-1))

// libc's own sigaction, under its other name.
int __sigaction(int number, const struct sigaction *action, struct sigaction *previous);

#pragma GCC visibility push(hidden)

// signals.c: the system calls, without libc. Each gives what was there before; NULL only asks.
SignalSet AtposSetMask(SignalSet blocked);
SignalAction AtposSetAction(int number, const SignalAction *action);

// signals.c: the action for a handler of ours, which runs on the side stack and is not interrupted.
SignalAction AtposOwnAction(void (*handler)(int, siginfo_t *, void *));

// signals.c: between these two, no other thread reads or sets a handler, and this one gets no
// signal.
SignalSet AtposLockHandlers(void);
void AtposUnlockHandlers(SignalSet blocked);

// signals.c: call this first, in each new process.
void AtposPrepareSignals(void);

// side_stack.c: for this thread. Opening fails if there is no memory.
bool AtposOpenSideStack(void);
void AtposCloseSideStack(void);
bool AtposIsOnSideStack(void);

// unwind.c: call this before the first sample, in each new process.
void AtposPrepareUnwinding(void);

// unwind.c: whether this handler is gperftools' own, which is not to be set yet.
bool AtposWithholdHandler(int number, const struct sigaction *action);

// unwind.c: from a signal handler that will return to `trampoline`, gives the interrupted
// instruction and then each return address. Says how many there are.
int AtposUnwind(const void *trampoline, void *addresses[MAX_SAMPLE_DEPTH]);

// stacks.c: adds one sample of such a stack to the region.
void AtposCountStack(void *const *addresses, int depth, CpuTime weight);

#pragma GCC visibility pop

#endif
