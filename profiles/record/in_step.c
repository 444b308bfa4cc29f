// Finds out whether a program kept step with the scheduler's tick.
//
// A loop that wakes every 20 ms does so at the same moment between two ticks each time. Then the
// samples always land in the same places of the loop, and more of them make the shares no better.
//
//   ticks   |       |       |       |       |       |       |       |
//   loop      AAABBBCCCDDD                            AAABBBCCCDDD        all samples are in B or C
#include "profiles/record/recording.h"

#include "profiles/analysis/merge.h"
#include "profiles/support/error.h"

#include <math.h>

// If a share could be off by more than this, beyond chance, there are no shares.
#define TOLERATED_ERROR 0.08

// How many seconds the samples could give to the wrong function: the most by which the work that
// began in any part of a tick differs from its due. Less what chance explains, by Kuiper's test.
static double SecondsAtStake(const Region *region) {
  const double chance = 2; // exceeded once in a hundred times
  double all = 0;
  for (int part = 0; part < TICK_PARTS; part++)
    all += (double)region->woken_nanoseconds[part];
  double excess = 0;
  double most = 0;
  double least = 0;
  for (int part = 0; part < TICK_PARTS; part++) {
    excess += (double)region->woken_nanoseconds[part] - all / TICK_PARTS;
    most = fmax(most, excess);
    least = fmin(least, excess);
  }
  return (most - least - chance * sqrt(all * (double)region->tick_nanoseconds)) / 1e9;
}

// A few steps of work just before each tick would be taken for whole ticks.
static bool IsMuchOverseen(const Recording *recording, const Profile *profile) {
  const double chance = 5; // standard deviations
  double tick_seconds = (double)recording->region->tick_nanoseconds / 1e9;
  return recording->outcome && !recording->outcome->left_processes &&
         profile->total_seconds > 2 * recording->cpu_seconds + NOTABLE_SECONDS +
                                      chance * sqrt(recording->cpu_seconds * tick_seconds);
}

bool CheckOutOfStep(const Recording *recording, Profile *profile, GError **error) {
  if (SecondsAtStake(recording->region) <= TOLERATED_ERROR * recording->cpu_seconds &&
      !IsMuchOverseen(recording, profile))
    return true;
  g_autofree char *command = QuoteWords(recording->job->arguments);
  g_autofree char *message = g_strdup_printf(
      "the program woke in step with the scheduler's tick, so its samples all fell in the same "
      "places and give no shares; for those, build it with 'atpos-prof cc' in place of cc, and "
      "run: "
      "atpos-prof record --mode light -o PROFILE -- %s",
      command);
  if (recording->recorder->is_pooled)
    return SetError(error, "%s", message);
  AddWarning(profile, "%s", message);
  ScaleTimes(profile, NAN);
  g_array_set_size(profile->line_times, 0);
  profile->self_basis = profile->total_basis = BASIS_UNKNOWN;
  return true;
}
