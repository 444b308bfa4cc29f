// Starts the sampler, gives threads their timers, and takes a sample at each signal.
//
// Linux looks at CPU timers on each scheduler tick, 100 to 1,000 times a second, and that sets the
// rate. A timer on the wall clock could go faster, but would cut the program's sleeps short.
#include "profiles/runtime/sampler/sampler.h"

#include <threads.h>
#include <unistd.h>

// glibc keeps this signal for itself, to pass a setuid() on to every thread. It lets no program
// handle, block or wait for it, and its own handler ignores what a timer sends.
enum { SAMPLE_SIGNAL = 33 };

// Far shorter than a tick, so that every tick which finds the thread running gives a sample. The
// first moments of a thread then have the same chance as any others.
enum { TIMER_NANOSECONDS = 1000 };

// Linux has two more clocks for a thread, which move only at a tick. libc has no names for them.
enum { CLOCK_THREAD_TICKED = -4, CLOCK_THREAD_TICKED_OUTSIDE_KERNEL = -3 };

typedef struct {
  uint64_t cpu, ticked, outside_kernel; // nanoseconds
} Clocks;

static uint64_t tick_nanoseconds;
static pthread_key_t end_key;
static SignalAction libc_action;

static __thread timer_t timer;
static __thread Clocks previous; // at this thread's last sample
static __thread bool has_sample;

static uint64_t Nanoseconds(struct timespec time) {
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static uint64_t ReadClock(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return Nanoseconds(now);
}

static Clocks ReadClocks(void) {
  return (Clocks){ReadClock(CLOCK_THREAD_CPUTIME_ID), ReadClock(CLOCK_THREAD_TICKED),
                  ReadClock(CLOCK_THREAD_TICKED_OUTSIDE_KERNEL)};
}

// A sample stands for the CPU time since the one before. That is one tick, unless a long system
// call held the signal up. A thread's first sample counts as a whole tick, which on average makes
// up for the time after its last. It is system time as far as its ticks fell in the kernel.
static CpuTime WeighSample(void) {
  Clocks now = ReadClocks();
  CpuTime weight = {.all = now.cpu - previous.cpu};
  if (!has_sample && weight.all < tick_nanoseconds)
    weight.all = tick_nanoseconds;
  double ticked = (double)(now.ticked - previous.ticked);
  double outside_kernel = (double)(now.outside_kernel - previous.outside_kernel);
  if (ticked > outside_kernel)
    weight.system = (uint64_t)((double)weight.all * (1 - outside_kernel / ticked));
  previous = now;
  has_sample = true;
  return weight;
}

__attribute__((noinline)) static void TakeSample(const void *trampoline) {
  int saved_errno = errno;
  void *addresses[MAX_SAMPLE_DEPTH];
  int depth = AtposUnwind(trampoline, addresses);
  AtposCountStack(addresses, depth, WeighSample());
  errno = saved_errno;
}

// A program that makes its own system calls may have put another stack in place of ours.
static void HandleSignal(int number, siginfo_t *signal, void *context) {
  if (signal->si_code == SI_TIMER && AtposIsOnSideStack())
    TakeSample(__builtin_return_address(0));
  else if (libc_action.flags & SA_SIGINFO)
    libc_action.handler(number, signal, context);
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
  timer_delete(timer);
  AtposCloseSideStack();
}

static void SampleThread(void) {
  int saved_errno = errno;
  TakeSignal();
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL, ._sigev_un._tid = gettid()};
  bool has_timer =
      AtposOpenSideStack() && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
  pthread_setspecific(end_key, has_timer ? &timer : NULL);
  previous = ReadClocks();
  has_sample = false;
  struct timespec period = {.tv_nsec = TIMER_NANOSECONDS};
  if (has_timer)
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
  else
    atpos_region->lost[LOSS_THREAD] = true;
  errno = saved_errno;
}

// A timer is not inherited by fork, and ends at exec.
static void SampleProcess(void) {
  AtposPrepareSignals();
  AtposPrepareUnwinding();
  SampleThread();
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

  // The coarse clock moves once a tick.
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  tick_nanoseconds = Nanoseconds(tick);
  pthread_key_create(&end_key, EndThread);
  pthread_atfork(NULL, NULL, SampleProcess);
  SampleProcess();
}

typedef struct {
  void *(*posix_function)(void *);
  thrd_start_t c11_function;
  void *argument;
} ThreadStart;

static ThreadStart *KeepStart(ThreadStart start) {
  ThreadStart *kept = atpos_region ? malloc(sizeof *kept) : NULL;
  if (kept)
    *kept = start;
  return kept;
}

static ThreadStart BeginThread(ThreadStart *kept) {
  ThreadStart start = *kept;
  free(kept);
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
FIND_ORIGINAL(timer_create)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
  ThreadStart *kept = KeepStart((ThreadStart){.posix_function = function, .argument = argument});
  int failure = ORIGINAL(pthread_create)(thread, attributes, kept ? RunPosixThread : function,
                                         kept ? kept : argument);
  if (failure)
    free(kept);
  return failure;
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
  ThreadStart *kept = KeepStart((ThreadStart){.c11_function = function, .argument = argument});
  int result =
      ORIGINAL(thrd_create)(thread, kept ? RunC11Thread : function, kept ? kept : argument);
  if (result != thrd_success)
    free(kept);
  return result;
}

// With SIGEV_THREAD, libc creates a thread by itself.
int timer_create(clockid_t clock, struct sigevent *event, timer_t *created) {
  int result = ORIGINAL(timer_create)(clock, event, created);
  if (atpos_region)
    TakeSignal();
  return result;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
