// Starts the sampler, gives threads their timers, and takes a sample at each signal.
#include "profiles/runtime/sampler/sampler.h"

#include <unistd.h>

// Far shorter than a tick, so that every tick which finds the thread running gives a sample. The
// first moments of a thread then have the same chance as any others.
enum { TIMER_NANOSECONDS = 1000 };

static uint64_t tick_nanoseconds;
static pthread_key_t end_key;

static __thread timer_t timer;
static __thread uint64_t previous_nanoseconds; // this thread's CPU time at its last sample
static __thread bool has_sample;

static uint64_t Nanoseconds(struct timespec time) {
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static uint64_t ReadThreadClock(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return Nanoseconds(now);
}

// A sample stands for the CPU time since the one before. That is one tick, unless a long system
// call held the signal up. A thread's first sample counts as a whole tick, which on average makes
// up for the time after its last.
static uint64_t WeighSample(void) {
  uint64_t now = ReadThreadClock();
  uint64_t weight = now - previous_nanoseconds;
  if (!has_sample && weight < tick_nanoseconds)
    weight = tick_nanoseconds;
  previous_nanoseconds = now;
  has_sample = true;
  return weight;
}

static void TakeSample(int number, siginfo_t *signal, void *context) {
  (void)number, (void)context;
  if (signal->si_code != SI_TIMER)
    return;
  int saved_errno = errno;
  void *addresses[MAX_SAMPLE_DEPTH];
  int depth = AtposUnwind(__builtin_return_address(0), addresses);
  AtposCountStack(addresses, depth, WeighSample());
  errno = saved_errno;
}

static void EndThread(void *unused) {
  (void)unused;
  timer_delete(timer);
}

void AtposSampleThread(void) {
  int saved_errno = errno;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SAMPLE_SIGNAL);
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);

  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL, ._sigev_un._tid = gettid()};
  bool has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
  pthread_setspecific(end_key, has_timer ? &timer : NULL);
  previous_nanoseconds = ReadThreadClock();
  has_sample = false;
  struct timespec period = {.tv_nsec = TIMER_NANOSECONDS};
  if (has_timer)
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
  else
    atpos_region->lost[LOSS_THREAD] = true;
  errno = saved_errno;
}

// The library is linked with -z initfirst, so that other libraries' constructors are sampled too.
// That also puts this ahead of libc's, which would set `environ`.
__attribute__((constructor)) static void Start(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  if (!environ)
    environ = environment;
  if (!AtposAttach(BUILD_SAMPLE))
    return;

  // The coarse clock moves once a tick.
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  tick_nanoseconds = Nanoseconds(tick);
  AtposPrepareUnwinding();

  // The program's own handlers wait, since one of them might never return to this one.
  struct sigaction action = {.sa_sigaction = TakeSample, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigfillset(&action.sa_mask);
  sigdelset(&action.sa_mask, SIGSEGV);
  sigaction(SAMPLE_SIGNAL, &action, NULL);

  // A timer is not inherited by fork, and ends at exec.
  pthread_key_create(&end_key, EndThread);
  pthread_atfork(NULL, NULL, AtposSampleThread);
  AtposSampleThread();
}
