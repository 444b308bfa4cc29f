// Walks the interrupted stack with gperftools, which the recorder tells to use libgcc's unwinder.
//
// That trusts the unwind tables. They can be wrong in hand-written code, and in the instant in
// which an exception changes frames. The walk may then read a bad address, or call abort(), and
// either must only end the walk. So for its length, the handlers of faults are ours.
#include "profiles/runtime/sampler/sampler.h"

#include <gperftools/profiler.h>
#include <setjmp.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { SKIPPED_FRAMES = 16 }; // more than gperftools leaves out of its own
enum { FAULT_KINDS = 2 };
static const int faults[FAULT_KINDS] = {SIGSEGV, SIGBUS};
static SignalAction borrowed[FAULT_KINDS]; // the program's

static __thread sigjmp_buf *volatile escape; // set during a walk
static __thread int steps_left;

static void CatchFault(int number, siginfo_t *fault, void *context);

// Unless the program has set another since, in a way that the lock does not cover.
static void ReturnHandlers(void) {
  for (int i = 0; i < FAULT_KINDS; i++)
    if (AtposSetAction(faults[i], NULL).handler == CatchFault)
      AtposSetAction(faults[i], &borrowed[i]);
}

// The fault may be the program's own, in another thread. That one waits for the walk to end, and
// then happens again. A signal that was sent, and is no fault, must be sent again.
static void CatchFault(int number, siginfo_t *fault, void *context) {
  (void)context;
  int saved_errno = errno;
  if (fault->si_code == SI_TKILL)
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, fault);
  else if (fault->si_code <= SI_USER)
    syscall(SYS_rt_sigqueueinfo, gettid(), number, fault);
  if (escape)
    siglongjmp(*escape, 1);
  SignalSet blocked = AtposLockHandlers();
  ReturnHandlers();
  AtposUnlockHandlers(blocked);
  errno = saved_errno;
}

FIND_ORIGINAL(abort)

void abort(void) {
  if (escape)
    siglongjmp(*escape, 1);
  ORIGINAL(abort)();
  __builtin_unreachable();
}

// The program may bring another unwinder, with locks of its own, whose functions come before
// libgcc's. Only libgcc's have a version, and a walk uses those.
#define LIBGCC_IN_WALK(name, version)                                                              \
  uintptr_t name(void *first, void *second);                                                       \
  FIND_ORIGINAL(name)                                                                              \
  uintptr_t name(void *first, void *second) {                                                      \
    static __typeof__(name) *in_libgcc;                                                            \
    if (escape && !in_libgcc)                                                                      \
      in_libgcc = (__typeof__(name) *)dlvsym(RTLD_NEXT, #name, version);                           \
    return (escape ? in_libgcc : ORIGINAL(name))(first, second);                                   \
  }

LIBGCC_IN_WALK(_Unwind_Backtrace, "GCC_3.3")
LIBGCC_IN_WALK(_Unwind_GetCFA, "GCC_3.3")
LIBGCC_IN_WALK(_Unwind_GetIP, "GCC_3.0")

// The section .eh_frame_hdr, as every linker writes it: an index of the unwind tables, by address.
// Offsets count from its start.
typedef struct {
  uint8_t version, tables_encoding, count_encoding, row_encoding;
  int32_t tables;
  uint32_t count;
  struct {
    int32_t function, table;
  } rows[];
} TableIndex;
enum { UNSIGNED_32_BITS = 0x03, OFFSET_OF_32_BITS = 0x3b }; // DWARF's numbers for those encodings

typedef struct {
  uint32_t length, common_part, function, function_bytes;
} Table;

typedef struct {
  const void *text, *data, *function;
} TableBases;

const Table *_Unwind_Find_FDE(char *address, TableBases *bases);
FIND_ORIGINAL(_Unwind_Find_FDE)

// libgcc's search for a function's table. Once a JIT has registered tables, it takes a lock, which
// the interrupted thread may hold. So a walk searches only the loaded files.
//
// A walk comes here once for each frame. That is the place to stop it, since gperftools before 2.17
// goes through the whole stack, however few frames it was asked for.
const Table *_Unwind_Find_FDE(char *address, TableBases *bases) {
  if (!escape)
    return ORIGINAL(_Unwind_Find_FDE)(address, bases);
  if (--steps_left == 0)
    siglongjmp(*escape, 1);
  struct dl_find_object found;
  const TableIndex *index = _dl_find_object(address, &found) == 0 ? found.dlfo_eh_frame : NULL;
  if (!index || index->count_encoding != UNSIGNED_32_BITS || index->count == 0 ||
      index->row_encoding != OFFSET_OF_32_BITS)
    return NULL;
  const char *base = (const char *)index;
  uint32_t low = 0;
  for (uint32_t high = index->count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    if (base + index->rows[middle].function <= address)
      low = middle;
    else
      high = middle;
  }
  const char *function = base + index->rows[low].function;
  const Table *table = (const Table *)(base + index->rows[low].table);
  *bases = (TableBases){.function = function};
  return (uintptr_t)(address - function) < table->function_bytes ? table : NULL;
}

// When gperftools is loaded it takes SIGPROF, which should end a program that has no handler. So
// its handler is set only if the program starts gperftools' own timer.
static struct sigaction withheld;

static bool IsInGperftools(const void *code) {
  return AtposLocate(code).object == AtposLocate(ProfilerGetStackTrace).object;
}

bool AtposWithholdHandler(int number, const struct sigaction *action) {
  if (number != SIGPROF || withheld.sa_handler || !action || !IsInGperftools(action->sa_handler))
    return false;
  withheld = *action;
  return true;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int setitimer(__itimer_which_t kind, const struct itimerval *time, struct itimerval *previous) {
  if (withheld.sa_handler && IsInGperftools(__builtin_return_address(0)))
    __sigaction(SIGPROF, &withheld, NULL);
  return (int)syscall(SYS_setitimer, kind, time, previous);
}

// Leaves the unused addresses NULL.
__attribute__((noinline)) static void Walk(void *addresses[MAX_SAMPLE_DEPTH]) {
  memset(addresses, 0, MAX_SAMPLE_DEPTH * sizeof *addresses);
  SignalSet blocked = AtposLockHandlers();
  SignalAction catching = AtposOwnAction(CatchFault);
  for (int i = 0; i < FAULT_KINDS; i++)
    borrowed[i] = AtposSetAction(faults[i], &catching);
  sigjmp_buf here;
  if (sigsetjmp(here, false) == 0) {
    steps_left = MAX_SAMPLE_DEPTH + SKIPPED_FRAMES;
    escape = &here;
    AtposSetMask(~(SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS)));
    ProfilerGetStackTrace(addresses, MAX_SAMPLE_DEPTH, 0, NULL);
    AtposSetMask(ALL_SIGNALS);
  }
  escape = NULL;
  ReturnHandlers();
  AtposUnlockHandlers(blocked);
}

void AtposPrepareUnwinding(void) {
  ReturnHandlers(); // another thread may have been walking at a fork
  // The first walk sets things up, which is not safe in a handler.
  static void *addresses[MAX_SAMPLE_DEPTH];
  if (!addresses[0])
    Walk(addresses);
}

int AtposUnwind(const ucontext_t *context, void *addresses[MAX_SAMPLE_DEPTH]) {
  Walk(addresses);
  int next = 0;
  while (next < MAX_SAMPLE_DEPTH && (uintptr_t)addresses[next] != NEXT_INSTRUCTION(context))
    next++; // the handler's own frames
  int depth = 0;
  while (next < MAX_SAMPLE_DEPTH && addresses[next])
    addresses[depth++] = addresses[next++];
  if (next == MAX_SAMPLE_DEPTH && depth > 0)
    atpos_region->lost[LOSS_STACK_CUT] = true;
  return depth;
}
