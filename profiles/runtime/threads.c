// Gives each thread a tracer at its first hook, and follows threads through their end and fork.
//
// An ended thread's tracer, with its tree, goes to the next new thread. So memory follows the
// number of threads that run at once, not the number that were ever started.
#include "profiles/runtime/tracer.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

HookWork atpos_hooks;
__thread Tracer *atpos_tracer;

// Keeps out the hooks of whatever starting calls, and later tries by a thread that got no tracer.
static __thread bool has_asked;

static pthread_key_t end_key;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static Tracer *idle_tracers;

static sigset_t BlockSignals(void) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  return previous;
}

// Gives a tracer a new entry and a tree in the region.
static bool EnterRegion(Tracer *tracer) {
  Region *region = atpos_region;
  uint32_t index = AtposTakeIndex(&region->last_thread, MAX_THREADS);
  tracer->root = index ? AtposTakeTree() : 0;
  if (!tracer->root)
    return false;
  tracer->shared = &region->threads[index];
  tracer->shared->root = tracer->root;
  tracer->paths = region->paths;
  tracer->reads_clock = region->hooks_read_clock;
  tracer->clock = region->clock;
  InitRobustMutex(&tracer->shared->life);
  return true;
}

static void AnnounceThread(Tracer *tracer) {
  LockRobustMutex(&tracer->shared->life);
  tracer->shared->process = getpid();
  PUBLISH(tracer->shared->id, gettid());
}

static Tracer *TakeTracer(void) {
  pthread_mutex_lock(&idle_lock);
  Tracer *tracer = idle_tracers;
  if (tracer)
    idle_tracers = tracer->next_idle;
  pthread_mutex_unlock(&idle_lock);
  if (tracer)
    return tracer;

  tracer = mmap(NULL, sizeof *tracer, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (tracer == MAP_FAILED)
    return NULL;
  madvise(tracer, sizeof *tracer, MADV_NOHUGEPAGE);
  if (EnterRegion(tracer))
    return tracer;
  munmap(tracer, sizeof *tracer);
  return NULL;
}

static void EndThread(void *unused) {
  (void)unused;
  Tracer *tracer = atpos_tracer;
  if (!tracer)
    return;
  sigset_t mask = BlockSignals();
  ChargeTimeIfTracing(tracer);
  tracer->shared->current = 0;
  pthread_mutex_unlock(&tracer->shared->life);
  atpos_tracer = NULL;

  pthread_mutex_lock(&idle_lock);
  tracer->next_idle = idle_tracers;
  idle_tracers = tracer;
  pthread_mutex_unlock(&idle_lock);
  has_asked = false; // the program's own destructors may be next
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// The region is shared, so the child must leave the parent's tree alone. It gets one of its own,
// which starts with the calls that are open, counted as none.
static void ContinueInChild(void) {
  idle_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  idle_tracers = NULL;
  Tracer *tracer = atpos_tracer;
  if (!tracer)
    return;

  sigset_t mask = BlockSignals();
  if (EnterRegion(tracer)) {
    memset(tracer->path_cache, 0, sizeof tracer->path_cache);
    Frame *top = tracer->top;
    uint32_t current = tracer->root;
    for (tracer->top = tracer->frames; tracer->top < top;) {
      uint32_t path = AtposFindPath(tracer, current, tracer->top[1].function);
      (++tracer->top)->caller = current;
      current = path ? path : current;
    }
    tracer->shared->current = current;
    SkipTime(tracer);
    AnnounceThread(tracer);
  } else {
    atpos_region->lost[LOSS_THREAD] = true;
    atpos_tracer = NULL;
  }
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// exit() runs no exit hooks, so the function that called it has not been charged yet.
__attribute__((destructor(101))) static void EndProcess(void) {
  if (atpos_tracer)
    ChargeTimeIfTracing(atpos_tracer);
}

static void BeginTracing(Tracer *tracer) {
  tracer->top = tracer->frames;
  tracer->frames_missed = 0;
  tracer->shared->current = tracer->root;
  atpos_tracer = tracer;
  pthread_setspecific(end_key, tracer);
  AnnounceThread(tracer);
  SkipTime(tracer);
}

Tracer *AtposStartThread(void) {
  if (has_asked)
    return atpos_tracer;
  int saved_errno = errno;
  sigset_t mask = BlockSignals();
  if (!has_asked) {
    has_asked = true;
    Tracer *tracer = TakeTracer();
    if (tracer)
      BeginTracing(tracer);
    else
      atpos_region->lost[LOSS_THREAD] = true;
  }
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  errno = saved_errno;
  return atpos_tracer;
}

void AtposFollowThreads(void) {
  pthread_key_create(&end_key, EndThread);
  pthread_atfork(NULL, NULL, ContinueInChild);
  atpos_before_exit = EndProcess;
}
