// The time that timed links spent off the CPU.
#include "benchmarks/trials/noise.h"

#include "profiles/support/arrays.h"

// Even on a quiet machine, starting a process and noticing its end leaves it off the CPU this long.
#define USUAL_WAIT_SECONDS 0.002

// Of the wall time of a linker's typical run.
#define MOST_WAITING 0.15

char *WarnOfWaiting(const Trial *trial) {
  const Timing *most_delayed = NULL;
  double worst = MOST_WAITING;
  FOR_EACH (Timing, timing, trial->timings) {
    double share = 1 - (timing->usage.cpu_seconds + USUAL_WAIT_SECONDS) / timing->time.median;
    if (share > worst) {
      worst = share;
      most_delayed = timing;
    }
  }
  if (most_delayed == NULL)
    return NULL;
  return g_strdup_printf("The machine was busy or throttled: %s spent %.0f%% of the wall time "
                         "waiting, off the CPU.",
                         most_delayed->linker->name, 100 * worst);
}
