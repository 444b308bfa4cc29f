// Starts the sampler in each process and thread, and handles its signal.
#include "profiles/runtime/sampler/sampler.h"

#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

static pthread_key_t end_key;
static SignalAction libc_action;

// A program that makes its own system calls may have put another stack in place of ours.
static void HandleSignal(int number, siginfo_t *signal, void *context) {
  int saved_errno = errno;
  if (signal->si_code == SI_TIMER && AtposIsOnSideStack())
    AtposTakeSample(signal, context);
  else if (libc_action.flags & SA_SIGINFO)
    libc_action.handler(number, signal, context);
  AtposKeepSleepMask(context);
  errno = saved_errno;
}

// glibc sets its own handler when the first thread is created, so this is done again after that.
static void TakeSignal(void) {
  SignalAction present = AtposSetAction(SAMPLE_SIGNAL, NULL);
  if (present.handler == HandleSignal)
    return;
  libc_action = present;
  SignalAction action = AtposOwnAction(HandleSignal);
  AtposSetAction(SAMPLE_SIGNAL, &action);
}

static void EndThread(void *unused) {
  (void)unused;
  AtposStopTimer();
  AtposCloseSideStack();
}

static void SampleThread(void) {
  int saved_errno = errno;
  TakeSignal();
  pthread_setspecific(end_key, &end_key);
  if (!AtposStartTimer())
    atpos_region->lost[LOSS_THREAD] = true;
  errno = saved_errno;
}

// A timer is not inherited by fork, and ends at exec.
static void SampleProcess(void) {
  AtposPrepareSignals();
  AtposPrepareUnwinding();
  if (!AtposHasSideStack())
    AtposOpenSideStack(AtposNewSideStack());
  if (AtposHasSideStack())
    SampleThread();
}

// They would count against a limit on the program's address space.
static void ReleaseHooksTables(void) {
  uintptr_t page = (uintptr_t)getpagesize();
  char *start = (char *)atpos_region->paths;
  start += -(uintptr_t)start % page;
  munmap(start, (uintptr_t)((char *)atpos_region->processes - start) & -page);
}

// These two sanitizers watch every call of libc, and would blame the program for a sample's. So
// their programs are not sampled, and they must have started before we call libc at all.
__attribute__((weak)) void __tsan_init(void), __msan_init(void);

// The library is linked with -z initfirst, so that other libraries' constructors are sampled too.
// That also puts this ahead of libc's, which would set `environ`.
__attribute__((constructor)) static void Start(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  if (!environ)
    environ = environment;
  void (*start_sanitizer)(void) = __tsan_init ? __tsan_init : __msan_init;
  if (start_sanitizer)
    start_sanitizer();
  if (!AtposAttach(BUILD_SAMPLE) || start_sanitizer) {
    atpos_region = NULL;
    return;
  }
  ReleaseHooksTables();
  pthread_key_create(&end_key, EndThread);
  pthread_atfork(NULL, NULL, SampleProcess);
  SampleProcess();
}

typedef struct {
  void *(*posix_function)(void *);
  thrd_start_t c11_function;
  void *argument;
} ThreadStart;

// It waits in the new thread's side stack. A call of free() would cost that thread an arena of 64
// MB.
static ThreadStart *KeepStart(ThreadStart start) {
  ThreadStart *kept = atpos_region ? AtposNewSideStack() : NULL;
  if (kept)
    *kept = start;
  return kept;
}

static ThreadStart BeginThread(ThreadStart *kept) {
  ThreadStart start = *kept;
  AtposOpenSideStack(kept);
  SampleThread();
  return start;
}

// These two end in tail calls, so they are on no sampled stack.
static void *RunPosixThread(void *kept) {
  ThreadStart start = BeginThread(kept);
  return start.posix_function(start.argument);
}

static int RunC11Thread(void *kept) {
  ThreadStart start = BeginThread(kept);
  return start.c11_function(start.argument);
}

FIND_ORIGINAL(pthread_create)
FIND_ORIGINAL(thrd_create)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
  ThreadStart *kept = KeepStart((ThreadStart){.posix_function = function, .argument = argument});
  int failure = ORIGINAL(pthread_create)(thread, attributes, kept ? RunPosixThread : function,
                                         kept ? kept : argument);
  if (failure)
    AtposFreeSideStack(kept);
  return failure;
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
  ThreadStart *kept = KeepStart((ThreadStart){.c11_function = function, .argument = argument});
  int result =
      ORIGINAL(thrd_create)(thread, kept ? RunC11Thread : function, kept ? kept : argument);
  if (result != thrd_success)
    AtposFreeSideStack(kept);
  return result;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// In these, libc may create a thread by itself.
static long RunAndTakeSignal(AnyFunction *original, void *const arguments[6]) {
  long result = CallAny(original, arguments);
  if (atpos_region)
    TakeSignal();
  return result;
}

STAND_IN(timer_create, RunAndTakeSignal)
STAND_IN(mq_notify, RunAndTakeSignal)
STAND_IN(getaddrinfo_a, RunAndTakeSignal)
STAND_IN(aio_read, RunAndTakeSignal)
STAND_IN(aio_read64, RunAndTakeSignal)
STAND_IN(aio_write, RunAndTakeSignal)
STAND_IN(aio_write64, RunAndTakeSignal)
STAND_IN(aio_fsync, RunAndTakeSignal)
STAND_IN(aio_fsync64, RunAndTakeSignal)
STAND_IN(lio_listio, RunAndTakeSignal)
STAND_IN(lio_listio64, RunAndTakeSignal)
