// Gives a thread one of two timers, and says how much time each of its samples stands for.
//
//   the tick   A timer on the thread's CPU clock, which Linux looks at 100 to 1,000 times a second.
//              Its signal waits for the end of a system call, so it never cuts one short.
//   fast       A timer on the wall clock, at random moments about 2,500 times a second. Its signal
//              ends a sleep, so the recorder asks for it only where earlier runs had none.
//
// A thread goes back to the tick for good at the first sign of a sleep. For libc's sleeping
// functions that is before the call (sleeps.c). Most other calls start again by themselves. If one
// was cut short all the same, the recorder is told, and throws the run away.
#include "profiles/runtime/sampler/sampler.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICK_TIMER, FAST_TIMER, TIMER_KINDS };

// Far shorter than a tick, so that every tick which finds the thread running gives a sample. The
// first moments of a thread then have the same chance as any others.
enum { TICK_TIMER_NANOSECONDS = 1000 };

enum {
  FAST_TIMER_NANOSECONDS = 400000, // on average
  REST_PER_WORK = 10,              // with deep stacks, the pause grows to keep to this
};

// Linux has two more clocks for a thread, which move only at a tick. libc has no names for them.
enum { CLOCK_THREAD_TICKED = -4, CLOCK_THREAD_TICKED_OUTSIDE_KERNEL = -3 };

typedef struct {
  uint64_t cpu, ticked, outside_kernel; // nanoseconds; the last two only on the tick
  long sleeps, page_faults;
} Usage;

static __thread timer_t timers[TIMER_KINDS];
static __thread int timer_count;
static __thread volatile bool is_fast;
static __thread Usage previous; // at the end of this thread's last sample
static __thread uint64_t cpu_at_waking;
static __thread bool has_sample;
static __thread unsigned random_state;

static uint64_t Nanoseconds(struct timespec time) {
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static uint64_t ReadClock(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return Nanoseconds(now);
}

static Usage ReadUsage(void) {
  struct rusage counts = {0};
  getrusage(RUSAGE_THREAD, &counts);
  return (Usage){.cpu = ReadClock(CLOCK_THREAD_CPUTIME_ID),
                 .ticked = is_fast ? 0 : ReadClock(CLOCK_THREAD_TICKED),
                 .outside_kernel = is_fast ? 0 : ReadClock(CLOCK_THREAD_TICKED_OUTSIDE_KERNEL),
                 .sleeps = counts.ru_nvcsw,
                 .page_faults = counts.ru_minflt + counts.ru_majflt};
}

static void StartTick(void) {
  is_fast = has_sample = false;
  previous = ReadUsage();
  struct timespec period = {.tv_nsec = TICK_TIMER_NANOSECONDS};
  timer_settime(timers[TICK_TIMER], 0, &(struct itimerspec){period, period}, NULL);
}

// Each sample sets it anew. The pause is random, so that it cannot fall into step with a loop. The
// first may be as short as nothing, for a thread's first moments to have their chance. The period
// matters only if a signal gets lost, while libc has its own handler back.
static void StartFastTimer(uint64_t sample_nanoseconds) {
  long mean = (long)MIN(MAX(FAST_TIMER_NANOSECONDS, REST_PER_WORK * sample_nanoseconds),
                        atpos_region->tick_nanoseconds);
  struct timespec pause = {.tv_nsec = (has_sample ? mean / 2 : 1) + rand_r(&random_state) % mean};
  struct timespec period = {.tv_nsec = 2 * (long)atpos_region->tick_nanoseconds};
  timer_settime(timers[FAST_TIMER], 0, &(struct itimerspec){period, pause}, NULL);
}

static bool IsFastTimerWanted(void) {
  return atpos_region->wants_fast_timer && !atpos_region->has_slept;
}

static bool CreateTimer(clockid_t clock) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = SAMPLE_SIGNAL,
                           .sigev_value.sival_int = timer_count,
                           ._sigev_un._tid = gettid()};
  if (timer_create(clock, &event, &timers[timer_count]) != 0)
    return false;
  timer_count++;
  return true;
}

bool AtposStartTimer(void) {
  timer_count = 0;
  is_fast = has_sample = false;
  random_state = (unsigned)ReadClock(CLOCK_MONOTONIC);
  if (!CreateTimer(CLOCK_THREAD_CPUTIME_ID))
    return false;
  is_fast = IsFastTimerWanted() && CreateTimer(CLOCK_MONOTONIC);
  previous = ReadUsage();
  cpu_at_waking = previous.cpu;
  if (is_fast)
    StartFastTimer(0);
  else
    StartTick();
  return true;
}

void AtposStopTimer(void) {
  SignalSet blocked = AtposSetMask(ALL_SIGNALS);
  is_fast = false;
  while (timer_count > 0)
    timer_delete(timers[--timer_count]);
  AtposSetMask(blocked);
}

// A child of vfork shares these variables, but has no timers.
static void LeaveFastTimer(void) {
  if (is_fast && timer_settime(timers[FAST_TIMER], 0, &(struct itimerspec){0}, NULL) == 0)
    StartTick();
}

void AtposPrepareSleep(void) {
  if (atpos_region)
    atpos_region->has_slept = true;
  if (!is_fast)
    return;
  int saved_errno = errno;
  SignalSet blocked = AtposSetMask(ALL_SIGNALS);
  LeaveFastTimer();
  errno = saved_errno;
  AtposSetMask(blocked);
}

// A sample stands for the CPU time since the one before. That is one tick, unless a long system
// call held the signal up. But what ran before a sleep has nothing to do with what runs after it,
// so there only the ticks count. A thread's first sample counts as a whole tick, which on average
// makes up for the time after its last. It is system time as far as its ticks fell in the kernel.
static CpuTime WeighTick(Usage now) {
  uint64_t ticked = now.ticked - previous.ticked;
  uint64_t outside_kernel = now.outside_kernel - previous.outside_kernel;
  CpuTime weight = {.all = now.sleeps == previous.sleeps ? now.cpu - previous.cpu : ticked};
  if (!has_sample && weight.all < atpos_region->tick_nanoseconds)
    weight.all = atpos_region->tick_nanoseconds;
  if (ticked > outside_kernel)
    weight.system = (uint64_t)((double)weight.all * (1 - (double)outside_kernel / (double)ticked));
  return weight;
}

// A first sample counts as a whole pause here too. Between two ticks, only the registers say
// whether the signal found the thread in the kernel.
static CpuTime WeighFastSample(Usage now, const ucontext_t *context) {
  bool was_in_kernel = IsAfterSystemCall(context) ||
                       (IsAfterPageFault(context) && now.page_faults > previous.page_faults);
  if (!SHOWS_PAGE_FAULTS)
    atpos_region->lacks_system_time = true;
  uint64_t all = MAX(now.cpu - previous.cpu, has_sample ? 0 : FAST_TIMER_NANOSECONDS);
  return (CpuTime){all, was_in_kernel ? all : 0};
}

// A signal makes a call fail, or move fewer bytes than it was asked to. Even a call that never
// sleeps, such as a long read of /dev/zero, looks for a signal after each page.
static bool MayHaveCutCall(const ucontext_t *context, bool has_slept) {
  enum { PAGE_BYTES = 4096 };
  long result = CALL_RESULT(context);
  long asked = THIRD_ARGUMENT(context);
  bool is_short =
      result > 0 && result < asked && asked <= INT_MAX && (has_slept || result % PAGE_BYTES == 0);
  return IsAfterSystemCall(context) && (result == -EINTR || is_short);
}

// The time that a sample itself takes is left out, or deep stacks would look slower than they are.
void AtposTakeSample(const siginfo_t *signal, const ucontext_t *context) {
  if ((signal->si_value.sival_int == FAST_TIMER) != is_fast)
    return; // it was on its way when the thread changed timers
  Usage now = ReadUsage();
  bool has_slept = now.sleeps != previous.sleeps;
  if (is_fast && MayHaveCutCall(context, has_slept))
    atpos_region->has_cut_call = atpos_region->has_slept = true;
  if (is_fast && (has_slept || !IsFastTimerWanted())) {
    LeaveFastTimer();
    return;
  }

  void *addresses[MAX_SAMPLE_DEPTH];
  int depth = AtposUnwind(context, addresses);
  AtposCountStack(addresses, depth, is_fast ? WeighFastSample(now, context) : WeighTick(now));
  has_sample = true;
  previous = ReadUsage();
  if (is_fast)
    StartFastTimer(previous.cpu - now.cpu);
  __atomic_fetch_add(&atpos_region->sampling_nanoseconds, previous.cpu - now.cpu, __ATOMIC_RELAXED);
}

// What a thread does after waking gets its fair share of ticks only if it wakes at all moments
// between two ticks alike. The recorder checks that. Up to a tick's worth of work is at stake in
// each waking, and the last stretch of work stands in for the next.
void AtposNoteWaking(uint64_t start) {
  enum { SHORTEST_SLEEP_NANOSECONDS = 100000 };
  uint64_t now = AtposReadNanoseconds();
  if (timer_count == 0 || is_fast || now - start < SHORTEST_SLEEP_NANOSECONDS)
    return;
  uint64_t tick = atpos_region->tick_nanoseconds;
  uint64_t cpu = ReadClock(CLOCK_THREAD_CPUTIME_ID);
  __atomic_fetch_add(&atpos_region->woken_nanoseconds[now % tick * TICK_PARTS / tick],
                     MIN(cpu - cpu_at_waking, tick), __ATOMIC_RELAXED);
  cpu_at_waking = cpu;
}
