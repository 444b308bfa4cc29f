// The memory that a profiled program shares with its recorder.
//
// The program counts straight into this region and never writes a file. So nothing is lost to
// _exit, exec, a crash or SIGKILL, the runtime needs no thread of its own, and all the processes of
// a command fill one profile. Pages cost nothing until they are touched.
//
// Tables only grow, and entries refer to each other by index; index 0 means "none". A writer takes
// an entry with an atomic increment, fills it, and sets its key last. The reader trusts nothing,
// since a stray pointer in the program can write here too. A mutex has a cache line to itself, so
// that the layout is the same for an emulated program, whose mutexes may be larger.
#ifndef PROFILES_RUNTIME_REGION_H
#define PROFILES_RUNTIME_REGION_H

#include <atpos/stopwatch.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/types.h>

// Holds the region's System V shared memory id.
#define REGION_VARIABLE "ATPOS_REGION"

// The runtime is linked statically, and may be of another release than the recorder, which looks
// for these words in the program's file. Change the number with anything in this header.
#define REGION_MAGIC "atpos region 3"

enum {
  MAX_PATH_DEPTH = 1000,        // a deeper call is counted beside its caller, not under it
  MAX_FULL_PATHS = 250000,      // after these, a new path is cut down to its root and its function
  MAX_PATHS = 300000,           // after these, a new function counts as its caller
  MAX_SAMPLE_DEPTH = 260,       // with the sampler's own few frames; outer callers are cut off
  MAX_FULL_FRAMES = 900000,     // after these, a new stack is cut down to its innermost frame
  MAX_SAMPLED_FRAMES = 1000000, // after these, a sample at a new address is dropped
  MAX_ALLOCATIONS = 100000,
  MAX_THREADS = 65536, // over all processes; within one, an ended thread's entry is used again
  MAX_PROCESSES = 4096,
  MAX_OBJECTS = 1024,
  MAX_TYPE_NAME = 220,
  TICK_PARTS = 64,
  HEAD_BYTES = 1024,
  CACHE_LINE = 64,
};

// What a program was built for, and what a recorder wants. One build serves trace and light, and
// any build can be sampled.
typedef enum { BUILD_HOOKS, BUILD_SAMPLE, BUILD_GPROF, BUILD_LINES, BUILD_KINDS } BuildKind;

// What the runtime could not record exactly. Each becomes a warning.
typedef enum {
  LOSS_TOO_DEEP,
  LOSS_PATH_SHORTENED,
  LOSS_PATH_DROPPED,
  LOSS_STACK_FULL,
  LOSS_ALLOCATION,
  LOSS_THREAD,
  LOSS_PROCESS,
  LOSS_UNBALANCED,
  LOSS_FORK_UNSAMPLED,
  LOSS_FORK_RECOUNTED,
  LOSS_GPROF_THREADS,
  LOSS_STACK_CUT,
  LOSS_STACK_SHORTENED,
  LOSS_SECCOMP,
  LOSS_KINDS
} Loss;

// One call path of one thread. Only that thread writes it. A thread's tree hangs from a node of
// depth 0, which stands for no function.
typedef struct {
  _Alignas(CACHE_LINE) uintptr_t function; // its address in that process; the key
  uint64_t calls;
  uint64_t ticks; // of self time, in the trace mode
  uint32_t parent;
  uint32_t first_child;
  uint32_t next_sibling;
  uint32_t first_allocation;
  uint32_t address; // of the function, as its ELF file gives it
  uint16_t object;
  uint16_t depth;
  uint64_t errors;
  uint64_t collisions;
} SharedPath;

typedef struct {
  uint32_t path; // the key
  uint32_t next; // of the same path
  uint64_t objects;
  uint64_t bytes;
  char type[MAX_TYPE_NAME + 1];
} SharedAllocation;

typedef struct {
  _Alignas(CACHE_LINE) uint32_t current; // the path that is running; 0 once it has ended
  uint64_t last_ticks;                   // time up to here is already in the paths' ticks
  pid_t process;
  pid_t id;             // the key
  uint32_t root;        // of its tree, until another thread takes that over
  bool is_process_gone; // from the recorder

  // The thread holds this robust mutex. The kernel frees it when the thread ends in any way.
  _Alignas(CACHE_LINE) pthread_mutex_t life;
} SharedThread;

// In nanoseconds.
typedef struct {
  uint64_t all;
  uint64_t system; // the kernel's part
} CpuTime;

// One frame of the sampled stacks. They form a tree that hangs from frame 0.
typedef struct {
  uint32_t parent;
  uint32_t first_child;
  uint32_t next_sibling;
  uint32_t address; // of an instruction, as its ELF file gives it
  uint16_t object;
  uint32_t samples; // in which this frame was the innermost
  CpuTime time;     // that those stand for
} SharedFrame;

// An executable or a shared library.
typedef struct {
  bool is_ready; // the key
  char path[PATH_MAX];

  // How its file began when it was loaded, or zeros. That holds its build id and the sizes of its
  // parts, and so tells whether the file is still the same.
  char head[HEAD_BYTES];
} SharedObject;

// A process in a mode in which another tool writes a file when the process ends.
typedef struct {
  pid_t id; // the key
  uint32_t object;
  uint64_t cpu_nanoseconds; // while it was sampled
} SharedProcess;

// What the hooks of one call add to the callee's time, and to the caller's.
typedef struct {
  double callee_ticks;
  double caller_ticks;
} HookCost;

// The recorder writes snapshots, while the thread that asked waits.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one
typedef struct {
  sem_t asked;
  sem_t answered;
  char path[PATH_MAX];
  bool succeeded;
  _Alignas(CACHE_LINE) pthread_mutex_t turn;
} SnapshotDesk;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one
typedef struct {
  // From the recorder.
  char magic[sizeof REGION_MAGIC];
  BuildKind wanted;
  bool hooks_read_clock;
  bool wants_any_build;
  bool wants_fast_timer;
  uint64_t tick_nanoseconds;
  AtposClock clock;
  char directory[PATH_MAX];                           // for other tools' files
  _Alignas(CACHE_LINE) pthread_mutex_t recorder_life; // held by the recorder while it answers
  SnapshotDesk snapshot;

  // From the program.
  bool seen[BUILD_KINDS];
  bool lost[LOSS_KINDS];
  bool is_calibrated;
  HookCost hook_cost;

  // From the sampler.
  bool has_slept;                         // or has called a function that may
  bool has_cut_call;                      // with the fast timer's signal
  bool lacks_system_time;                 // which the fast timer cannot tell on every processor
  uint64_t sampling_nanoseconds;          // of CPU time, which the samples themselves took
  uint64_t woken_nanoseconds[TICK_PARTS]; // of work after a sleep, by where in a tick that ended

  // The last index taken in each table.
  uint32_t last_path;
  uint32_t last_allocation;
  uint32_t last_thread;
  uint32_t last_process;
  uint32_t last_object;
  uint32_t last_frame;

  // The sampler unmaps the first three, which only the hooks use.
  SharedPath paths[MAX_PATHS + 1];
  SharedThread threads[MAX_THREADS + 1];
  SharedAllocation allocations[MAX_ALLOCATIONS + 1];
  SharedProcess processes[MAX_PROCESSES + 1];
  SharedObject objects[MAX_OBJECTS + 1];
  SharedFrame frames[MAX_SAMPLED_FRAMES + 1];
} Region;

// A key is stored after the rest of its entry, and loaded before it.
#define PUBLISH(key, value) __atomic_store_n(&(key), value, __ATOMIC_RELEASE)
#define OBSERVE(key) __atomic_load_n(&(key), __ATOMIC_ACQUIRE)

static inline void InitRobustMutex(pthread_mutex_t *mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

static inline void LockRobustMutex(pthread_mutex_t *mutex) {
  if (pthread_mutex_lock(mutex) == EOWNERDEAD)
    pthread_mutex_consistent(mutex);
}

// Whether a living thread holds the mutex.
static inline bool IsHeld(pthread_mutex_t *mutex) {
  int state = pthread_mutex_trylock(mutex);
  if (state == EOWNERDEAD)
    pthread_mutex_consistent(mutex);
  if (state == 0 || state == EOWNERDEAD)
    pthread_mutex_unlock(mutex);
  return state == EBUSY;
}

#endif
