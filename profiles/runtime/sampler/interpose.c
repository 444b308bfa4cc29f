// Functions of libc that the sampler stands in for: a preloaded library's come first.
//
// A new thread needs a timer. And the timer's signal must stay unblocked, or a worker that blocks
// all signals would give no samples, and a thread that waits for any signal would be handed ours.
#include "profiles/runtime/sampler/sampler.h"

#include <dlfcn.h>
#include <threads.h>

// libc's own function of that name. It is looked up once.
#define ORIGINAL(name)                                                                             \
  ({                                                                                               \
    static __typeof__(name) *original;                                                             \
    if (!original)                                                                                 \
      original = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                      \
    original;                                                                                      \
  })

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
  AtposSampleThread();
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

// AtposSampleThread calls this at the start, so no signal handler has to look the original up.
int pthread_sigmask(int how, const sigset_t *signals, sigset_t *previous) {
  sigset_t others;
  if (atpos_region && signals && how != SIG_UNBLOCK) {
    others = *signals;
    sigdelset(&others, SAMPLE_SIGNAL);
    signals = &others;
  }
  return ORIGINAL(pthread_sigmask)(how, signals, previous);
}

int sigprocmask(int how, const sigset_t *signals, sigset_t *previous) {
  int failure = pthread_sigmask(how, signals, previous);
  if (failure)
    errno = failure;
  return failure ? -1 : 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
