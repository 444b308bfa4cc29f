// A pass of a small link takes under a millisecond, which is about as long as a sleeping core takes
// to wake up. So the helper threads start once, and after each batch of jobs they watch for the
// next one for a while before they go to sleep. The caller works too, and never waits for a helper
// that has not taken a job.
#include "linker/support/parallel.h"

#include "linker/support/memory.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum { LOOKS_BEFORE_SLEEP = 4000 };

// Never freed, so a helper that comes late finds it empty, and not gone.
typedef struct {
  Job *job;
  void *context;
  uint32_t count;
  atomic_uint taken;
  atomic_uint done;
} Batch;

static _Atomic(Batch *) newest_batch;
static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t batch_is_ready = PTHREAD_COND_INITIALIZER;

// Returns false if all are taken.
ATPOS_HELPER bool RunNextJob(Batch *batch) {
  uint32_t number = batch->taken < batch->count ? batch->taken++ : batch->count;
  if (number >= batch->count)
    return false;
  batch->job(batch->context, number);
  return true;
}

ATPOS_HELPER void Work(Batch *batch) {
  uint32_t done = 0;
  while (RunNextJob(batch))
    done++;
  batch->done += done;
}

ATPOS_HELPER Batch *AwaitBatchAfter(const Batch *last) {
  for (int look = 0; look < LOOKS_BEFORE_SLEEP && newest_batch == last; look++)
    sched_yield();
  pthread_mutex_lock(&sleep_lock);
  while (newest_batch == last)
    pthread_cond_wait(&batch_is_ready, &sleep_lock);
  pthread_mutex_unlock(&sleep_lock);
  return newest_batch;
}

UNTRACED static void *Help(void *cores) {
  sched_setaffinity(0, sizeof(cpu_set_t), cores);
  for (Batch *batch = NULL;;)
    Work(batch = AwaitBatchAfter(batch));
  return NULL;
}

// A new thread would queue up behind its maker, so each is sent to the other cores to start. If one
// cannot start, the others do its share.
void StartHelpers(unsigned count) {
  if (count == 0)
    return;
  cpu_set_t *cores = ARENA_NEW(cpu_set_t);
  sched_getaffinity(0, sizeof *cores, cores);
  cpu_set_t others = *cores;
  CPU_CLR((size_t)sched_getcpu(), &others);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (CPU_COUNT(&others) > 0)
    pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
  for (pthread_t helper; count > 0; count--)
    pthread_create(&helper, &attributes, Help, cores);
  pthread_attr_destroy(&attributes);
}

ATPOS_HELPER Batch *StartBatch(uint32_t count, Job *job, void *context) {
  Batch *batch = ARENA_NEW(Batch);
  *batch = (Batch){.job = job, .context = context, .count = count};
  pthread_mutex_lock(&sleep_lock);
  newest_batch = batch;
  pthread_mutex_unlock(&sleep_lock);
  pthread_cond_broadcast(&batch_is_ready);
  return batch;
}

// A job may start a batch of its own, with which whoever waits then helps.
ATPOS_HELPER void HelpOrYield(void) {
  Batch *batch = newest_batch;
  if (batch->taken < batch->count)
    Work(batch);
  else
    sched_yield();
}

UNTRACED void ParallelFor(uint32_t count, Job *job, void *context) {
  Batch *batch = StartBatch(count, job, context);
  Work(batch);
  while (batch->done < count)
    HelpOrYield();
}

typedef struct {
  RangeJob *job;
  void *context;
  uint32_t count, step;
} Ranges;

UNTRACED static void RunRange(void *context, uint32_t number) {
  const Ranges *ranges = context;
  uint32_t from = number * ranges->step;
  ranges->job(ranges->context, from,
              ranges->count - from < ranges->step ? ranges->count : from + ranges->step);
}

UNTRACED void ParallelForRanges(uint32_t count, uint32_t step, RangeJob *job, void *context) {
  if (count <= step)
    job(context, 0, count);
  else
    ParallelFor((count - 1) / step + 1, RunRange, &(Ranges){job, context, count, step});
}

UNTRACED void AwaitTurn(const Turn *turn, uint32_t from) {
  while (*turn != from)
    sched_yield();
}

typedef struct {
  Job *job;
  void *context;
  atomic_bool *is_done; // by job
} MarkedJobs;

UNTRACED static void RunAndMark(void *context, uint32_t number) {
  const MarkedJobs *jobs = context;
  jobs->job(jobs->context, number);
  jobs->is_done[number] = true;
}

// The caller takes a job only when it has nothing to finish.
UNTRACED void ParallelForThenInOrder(uint32_t count, Job *job, Job *finish, void *context) {
  MarkedJobs jobs = {job, context, ARENA_ARRAY(atomic_bool, count)};
  Batch *batch = StartBatch(count, RunAndMark, &jobs);
  for (uint32_t next = 0; next < count;) {
    if (jobs.is_done[next])
      finish(context, next++);
    else if (!RunNextJob(batch))
      sched_yield();
  }
}

// malloc sets addresses aside for each thread, which under `ulimit -v` the inputs might need.
unsigned CountUsableCores(void) {
  enum { ADDRESSES_A_THREAD = 512 << 20 };
  cpu_set_t cores;
  struct rlimit limit;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0 || getrlimit(RLIMIT_AS, &limit) != 0)
    return 1;
  rlim_t most = limit.rlim_cur / ADDRESSES_A_THREAD + 1;
  most = most < USUAL_THREADS ? most : USUAL_THREADS;
  return (unsigned)((rlim_t)CPU_COUNT(&cores) < most ? (rlim_t)CPU_COUNT(&cores) : most);
}
