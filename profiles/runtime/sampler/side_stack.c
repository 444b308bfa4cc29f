// A stack for each thread on which its samples are taken.
//
// A sample needs about 10 KB, and a coroutine may have less in all. So the side stack is the
// thread's alternate signal stack, as far as the kernel knows. There is only one of those, and the
// program may want it. Its sigaltstack() therefore only takes a note, and each handler that asks
// for the alternate stack is reached through Relay, which moves to where the kernel would have
// put it.
//
// Invariant: while a handler runs on the program's stack, the kernel puts the next signal clear of
// that handler's frame on the side stack.
#include "profiles/runtime/sampler/sampler.h"

#include <alloca.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Only pages that are touched cost memory, but all count against a limit on address space. Each
// relayed handler that is running holds a frame of about 4 KB here.
enum { SIDE_STACK_BYTES = 256 * 1024 };

#define AUTODISARM (1U << 31) // SS_AUTODISARM, which libc's headers leave out

#define HERE ((uintptr_t)__builtin_frame_address(0))

static const stack_t no_stack = {.ss_flags = SS_DISABLE};

static __thread stack_t side;
static __thread stack_t noted;         // the program's alternate stack
static struct sigaction relayed[NSIG]; // the program's, where the kernel has Relay

static bool Holds(stack_t stack, uintptr_t address) {
  return address - (uintptr_t)stack.ss_sp - 1 < stack.ss_size;
}

// Gives the kernel the side stack up to `top`. A handler that leaves by longjmp never gives its
// part back, so halfway down this starts again from the top.
static void OfferSideStack(uintptr_t top) {
  stack_t part = {.ss_sp = side.ss_sp, .ss_size = top - (uintptr_t)side.ss_sp};
  syscall(SYS_sigaltstack, part.ss_size > SIDE_STACK_BYTES / 2 ? &part : &side, NULL);
}

void *AtposNewSideStack(void) {
  int saved_errno = errno;
  void *memory = mmap(NULL, SIDE_STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  errno = saved_errno;
  if (memory != MAP_FAILED)
    return memory;
  atpos_region->lost[LOSS_THREAD] = true;
  return NULL;
}

void AtposFreeSideStack(void *memory) {
  if (memory)
    munmap(memory, SIDE_STACK_BYTES);
}

void AtposOpenSideStack(void *memory) {
  if (!memory)
    return;
  syscall(SYS_sigaltstack, NULL, &noted);
  side = (stack_t){.ss_sp = memory, .ss_size = SIDE_STACK_BYTES};
  syscall(SYS_sigaltstack, &side, NULL);
}

void AtposCloseSideStack(void) {
  SignalSet blocked = AtposSetMask(ALL_SIGNALS);
  if (syscall(SYS_sigaltstack, &noted, NULL) == 0) {
    AtposFreeSideStack(side.ss_sp);
    side = no_stack;
  }
  AtposSetMask(blocked);
}

bool AtposHasSideStack(void) {
  return side.ss_size > 0;
}

bool AtposIsOnSideStack(void) {
  return Holds(side, HERE);
}

// Does what the kernel would have done to start the handler, and to end it.
__attribute__((noinline)) static void RunHandler(int number, siginfo_t *signal, ucontext_t *context,
                                                 uintptr_t free_top) {
  if (free_top)
    OfferSideStack(free_top); // the kernel undoes this when Relay returns
  stack_t before = noted;
  if ((unsigned)noted.ss_flags & AUTODISARM)
    noted = no_stack;
  const struct sigaction *action = &relayed[number];
  void (*handler)(int, siginfo_t *, void *) = action->sa_sigaction;
  AtposSetMask(AtposMaskAtSignal(context) | action->sa_mask.__val[0] |
               (action->sa_flags & SA_NODEFER ? 0 : SIGNAL_BIT(number)));
  handler(number, signal, context);
  AtposSetMask(ALL_SIGNALS);
  noted = before;
}

// alloca moves the stack pointer by any distance, and leaves a frame that an exception can cross.
static void Relay(int number, siginfo_t *signal, void *context) {
  enum { OWN_FRAME_BYTES = 256 };
  uintptr_t interrupted = STACK_POINTER((ucontext_t *)context);
  bool stays = noted.ss_size == 0 || Holds(noted, interrupted);
  uintptr_t top = stays ? interrupted - RED_ZONE_BYTES : (uintptr_t)noted.ss_sp + noted.ss_size;
  bool moves = Holds(side, HERE) && !Holds(side, top);
  void *volatile gap = alloca(moves ? HERE - top : 1);
  RunHandler(number, signal, context, moves ? HERE - OWN_FRAME_BYTES : 0);
  (void)gap;
}

_Noreturn void __longjmp_chk(sigjmp_buf target, int value);

FIND_ORIGINAL(sigaction)
FIND_ORIGINAL(signal)
FIND_ORIGINAL(__sysv_signal)
FIND_ORIGINAL(__longjmp_chk)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

int sigaltstack(const stack_t *stack, stack_t *previous) {
  if (side.ss_size == 0)
    return (int)syscall(SYS_sigaltstack, stack, previous);
  stack_t before = noted;
  before.ss_flags |= Holds(noted, HERE) ? SS_ONSTACK : 0;
  unsigned mode = stack ? (unsigned)stack->ss_flags & ~(AUTODISARM | SS_ONSTACK) : SS_DISABLE;
  int failure = stack && before.ss_flags & SS_ONSTACK             ? EPERM
                : mode != 0 && mode != SS_DISABLE                 ? EINVAL
                : mode == 0 && stack->ss_size < LEAST_STACK_BYTES ? ENOMEM
                                                                  : 0;
  if (failure) {
    errno = failure;
    return -1;
  }
  SignalSet blocked = AtposSetMask(ALL_SIGNALS);
  if (stack)
    noted = mode == 0 ? (stack_t){stack->ss_sp, stack->ss_flags & ~SS_ONSTACK, stack->ss_size}
                      : no_stack;
  AtposSetMask(blocked);
  if (previous)
    *previous = before;
  return 0;
}

int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
  __typeof__(sigaction) *original = ORIGINAL(sigaction);
  if (!atpos_region || number < 1 || number >= NSIG)
    return original(number, action, previous);
  if (AtposWithholdHandler(number, action))
    action = NULL;
  bool is_relayed = action && action->sa_flags & SA_ONSTACK && action->sa_handler != SIG_DFL &&
                    action->sa_handler != SIG_IGN && action->sa_sigaction != Relay;
  struct sigaction relay = {.sa_sigaction = Relay};
  memset(&relay.sa_mask, UCHAR_MAX, sizeof relay.sa_mask);

  SignalSet blocked = AtposLockHandlers();
  struct sigaction before = relayed[number];
  if (is_relayed) {
    relayed[number] = *action;
    relay.sa_flags = action->sa_flags | SA_SIGINFO;
  }
  int result = original(number, is_relayed ? &relay : action, previous);
  AtposUnlockHandlers(blocked);
  if (result == 0 && previous && previous->sa_sigaction == Relay)
    *previous = before;
  return result;
}

// libc's other ways to set a handler do not go through sigaction().
static sighandler_t SetHandler(__typeof__(signal) *original, int number, sighandler_t handler) {
  SignalSet blocked = AtposLockHandlers();
  struct sigaction previous = {.sa_handler = original(number, handler)};
  if (previous.sa_sigaction == Relay)
    previous = relayed[number];
  AtposUnlockHandlers(blocked);
  return previous.sa_handler;
}

sighandler_t signal(int number, sighandler_t handler) {
  return SetHandler(ORIGINAL(signal), number, handler);
}

sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return SetHandler(ORIGINAL(__sysv_signal), number, handler);
}

// With _FORTIFY_SOURCE, longjmp refuses some jumps unless the kernel says that they leave the
// alternate stack.
_Noreturn void __longjmp_chk(sigjmp_buf target, int value) {
  if (Holds(noted, HERE))
    siglongjmp(target, value);
  ORIGINAL(__longjmp_chk)(target, value);
  __builtin_unreachable();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
