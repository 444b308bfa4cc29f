// The library that the recorder preloads into a program to sample it.
//
// Each thread has a timer (timers.c). The timer's signal handler has gperftools walk the stack, and
// counts that stack straight into the shared region. There is nothing to write at the end, so no
// way of ending loses a sample. gperftools' own timer and file would not do: that timer outlives
// exec and kills the new program, and the file is written only by exit().
//
// The program must end as it would have without us. So a sample uses nothing of the program's:
//
//   threads.c     not one of its signals
//   sleeps.c      not the end of one of its sleeps
//   side_stack.c  not its stacks, which may have no room
//   unwind.c      not its locks, nor its handlers when a walk goes wrong
//
// A preloaded library's functions come before libc's, and these files stand in for a few of them.
#ifndef PROFILES_RUNTIME_SAMPLER_SAMPLER_H
#define PROFILES_RUNTIME_SAMPLER_SAMPLER_H

// Some compilers turn this on by themselves. It would make our __longjmp_chk call itself.
#undef _FORTIFY_SOURCE

#include "profiles/runtime/attach.h"
#include "profiles/runtime/sampler/context.h"

#include <dlfcn.h>
#include <signal.h>

// glibc keeps this signal for itself, to pass a setuid() on to every thread. It lets no program
// handle, block or wait for it, and its own handler ignores what a timer sends.
enum { SAMPLE_SIGNAL = 33 };

// The function that a stand-in hides. A lookup takes locks and kilobytes of stack, and clears
// dlerror(). So FIND_ORIGINAL does it at the start, unless an earlier constructor needs it first.
#define ORIGINAL(name) (Find_##name(), original_##name)
#define FIND_ORIGINAL(name) FIND_ORIGINAL_AS(name, __typeof__(name))
#define FIND_ORIGINAL_AS(name, Type)                                                               \
  static __typeof__(Type) *original_##name;                                                        \
  __attribute__((constructor)) static void Find_##name(void) {                                     \
    if (!original_##name)                                                                          \
      original_##name = (__typeof__(Type) *)dlsym(RTLD_NEXT, #name);                               \
  }

// Many functions take only integers and pointers, which travel in the same registers. So one
// stand-in serves for all: it calls `run` with the original, the arguments `a` to `f`, and any
// more. In C it has another name, since libc's headers declare the function's true type.
typedef long AnyFunction(void *, void *, void *, void *, void *, void *);
#define STAND_IN(name, run, ...)                                                                   \
  AnyFunction StandIn_##name __asm__(#name);                                                       \
  FIND_ORIGINAL_AS(name, AnyFunction)                                                              \
  long StandIn_##name(void *a, void *b, void *c, void *d, void *e, void *f) {                      \
    return run(ORIGINAL(name), (void *[]){a, b, c, d, e, f}, ##__VA_ARGS__);                       \
  }

static inline long CallAny(AnyFunction *function, void *const arguments[6]) {
  return function(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                  arguments[5]);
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

// timers.c: for this thread. Starting fails if the system has no timer left.
bool AtposStartTimer(void);
void AtposStopTimer(void);

// timers.c: call this before anything that a signal would end. It leaves the fast timer.
void AtposPrepareSleep(void);

// system_calls.c: a sleep of the sampler's own, which says nothing of the program.
void AtposPause(long nanoseconds);

// timers.c: call this at a timer's signal.
void AtposTakeSample(const siginfo_t *signal, const ucontext_t *context);

// timers.c: call this at the end of a wait that began at `start`, by AtposReadNanoseconds.
void AtposNoteWaking(uint64_t start);

// sleeps.c: the mask that was in force when the signal came. `context` has another one if the
// signal has ended a sleep with a mask of its own. The second function changes that.
SignalSet AtposMaskAtSignal(const ucontext_t *context);
void AtposKeepSleepMask(ucontext_t *context);

// side_stack.c: the memory of one, or NULL if there is none.
void *AtposNewSideStack(void);
void AtposFreeSideStack(void *memory);

// side_stack.c: for this thread. Closing frees the memory.
void AtposOpenSideStack(void *memory);
void AtposCloseSideStack(void);
bool AtposHasSideStack(void);
bool AtposIsOnSideStack(void);

// unwind.c: call this before the first sample, in each new process.
void AtposPrepareUnwinding(void);

// unwind.c: whether this handler is gperftools' own, which is not to be set yet.
bool AtposWithholdHandler(int number, const struct sigaction *action);

// unwind.c: from a signal handler, gives the interrupted instruction and then each return address.
// Says how many there are.
int AtposUnwind(const ucontext_t *context, void *addresses[MAX_SAMPLE_DEPTH]);

// stacks.c: adds one sample of such a stack to the region.
void AtposCountStack(void *const *addresses, int depth, CpuTime weight);

#pragma GCC visibility pop

#endif
