// Walks the interrupted stack with gperftools.
//
// The recorder has gperftools use libgcc's unwinder, which takes no lock and opens no file. It does
// trust the unwind tables. Those can be wrong in hand-written code, and in the instant in which an
// exception changes frames. The walk may then read a bad address, and that must only end the walk.
#include "profiles/runtime/sampler/sampler.h"

#include <gperftools/profiler.h>
#include <setjmp.h>

static __thread sigjmp_buf *volatile escape; // set during a walk

static void HandleFault(int number, siginfo_t *fault, void *context) {
  (void)context;
  if (escape)
    siglongjmp(*escape, 1);

  // It is the program's own. A real fault happens again on return; one that was sent does not.
  signal(number, SIG_DFL);
  if (fault->si_code <= SI_USER)
    raise(number);
}

// Leaves the unused addresses NULL.
__attribute__((noinline)) static void Walk(void *addresses[MAX_SAMPLE_DEPTH]) {
  memset(addresses, 0, MAX_SAMPLE_DEPTH * sizeof *addresses);
  sigjmp_buf here;
  if (sigsetjmp(here, false) == 0) {
    escape = &here;
    ProfilerGetStackTrace(addresses, MAX_SAMPLE_DEPTH, 0, NULL);
  }
  escape = NULL;
}

void AtposPrepareUnwinding(void) {
  // The first walk sets things up, which is not safe in a handler.
  void *addresses[MAX_SAMPLE_DEPTH];
  Walk(addresses);

  struct sigaction action;
  if (sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
    action = (struct sigaction){.sa_sigaction = HandleFault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
  }
}

int AtposUnwind(const void *trampoline, void *addresses[MAX_SAMPLE_DEPTH]) {
  Walk(addresses);
  int next = 0;
  while (next < MAX_SAMPLE_DEPTH && addresses[next++] != trampoline)
    continue; // the handler's own frames
  int depth = 0;
  while (next < MAX_SAMPLE_DEPTH && addresses[next])
    addresses[depth++] = addresses[next++];
  if (next == MAX_SAMPLE_DEPTH && depth > 0)
    atpos_region->has_cut_stacks = true;
  return depth;
}
