#include "linker/support/parallel.h"

#include "linker/support/untraced.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
  Job *job;
  void *context;
  uint32_t count;
  atomic_uint next;
} Queue;

UNTRACED static void *Work(void *argument) {
  Queue *queue = argument;
  for (uint32_t number; (number = atomic_fetch_add(&queue->next, 1)) < queue->count;)
    queue->job(queue->context, number);
  return NULL;
}

UNTRACED void ParallelFor(unsigned threads, uint32_t count, Job *job, void *context) {
  Queue queue = {.job = job, .context = context, .count = count};
  pthread_t helpers[MOST_THREADS];
  unsigned started = 0;
  // If a thread cannot start, the others do its share.
  while (started + 1 < threads && started + 1 < count &&
         pthread_create(&helpers[started], NULL, Work, &queue) == 0)
    started++;
  Work(&queue);
  while (started > 0)
    pthread_join(helpers[--started], NULL);
}

unsigned CountUsableCores(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > MOST_THREADS)
    return MOST_THREADS;
  return (unsigned)CPU_COUNT(&cores);
}
