// Time off the CPU is either sleep or a wait for a core, and only the recorder can tell which.
#include "profiles/compare/sampling.h"

#include <math.h>

#include "profiles/analysis/merge.h"
#include "profiles/run/rounds.h"
#include "profiles/support/arrays.h"

enum { ENOUGH_SAMPLES = 2000, FEWEST_SAMPLES_FOR_TABLE = 40, LUCKY_SAMPLES = 5 };

// A side without samples is taken to spend nothing in any function, which is only near enough if
// it takes this small a part of another's time.
#define NEGLIGIBLE_PART 0.05

// Of the time by the clock.
#define SIGN_OF_THREADS 1.2
#define SIGN_OF_SLEEP 0.02
#define SIGN_OF_CROWDING 0.15

#define UNEQUAL_FACTOR 1.5
#define NEGLIGIBLE_SECONDS 0.01 // the recorder looks for sleep about this often
#define HASHED_BYTES_A_SECOND 5e8
enum { NEGLIGIBLE_BYTES = 1 << 20 };

typedef struct {
  Contest *contest;
  double start, seconds;
  double *spent; // on each entrant
} Sampling;

// One that sleeps, or is over at once, is given up if its pace would never fill a table.
static bool WantsSamples(const Sampling *sampling, size_t index) {
  const Entrant *entrant = &sampling->contest->entrants[index];
  if (entrant->cannot_be_sampled || entrant->sampled_seconds == 0)
    return !entrant->cannot_be_sampled;
  double samples = (double)entrant->profile->samples;
  double spent = ReadSeconds() - sampling->start;
  double own = sampling->spent[index];
  double to_come = (sampling->seconds - spent) / 2; // it may have to share that
  return samples < ENOUGH_SAMPLES &&
         spent + entrant->warm_up.outcome.wall_seconds < sampling->seconds &&
         (samples + LUCKY_SAMPLES) * (own + to_come) >= FEWEST_SAMPLES_FOR_TABLE * own;
}

static bool WantsRound(void *context, G_GNUC_UNUSED size_t round) {
  const Sampling *sampling = context;
  for (size_t index = 0; index < sampling->contest->count; index++)
    if (WantsSamples(sampling, index))
      return true;
  return false;
}

// One that has had more time than the rest waits, so a fast command gets as many as a slow one.
static bool Sample(void *context, size_t index, G_GNUC_UNUSED size_t round,
                   G_GNUC_UNUSED GError **error) {
  const Sampling *sampling = context;
  Contest *contest = sampling->contest;
  Entrant *entrant = &contest->entrants[index];
  if (!WantsSamples(sampling, index))
    return true;
  for (size_t other = 0; other < contest->count; other++)
    if (WantsSamples(sampling, other) &&
        contest->entrants[other].sampled_seconds < entrant->sampled_seconds)
      return true;
  Announce("sampling %s", contest->tasks[index].shell);
  g_autoptr(GError) failure = NULL;
  double start = ReadSeconds();
  g_autoptr(Profile) run = SampleTask(&contest->runner, &contest->tasks[index], &failure);
  sampling->spent[index] += ReadSeconds() - start;
  entrant->cannot_be_sampled = run == NULL;
  if (run == NULL) {
    AddWarning(entrant->profile, "it was timed, but not sampled: %s", failure->message);
    return true;
  }
  AddToSum(entrant->profile, run);
  entrant->sampled_seconds += run->wall_seconds;
  entrant->asleep_seconds += run->asleep_seconds;
  return true;
}

void SampleEntrants(Contest *contest, double seconds) {
  g_autofree double *spent = NEW_ZEROED(double, contest->count);
  Sampling sampling = {contest, ReadSeconds(), seconds, spent};
  RunRounds(&(Rounds){contest->count, &sampling, WantsRound, Sample}, NULL);
}

// The part of a run in which it neither ran nor was seen to sleep, or to wait for its reader.
static double PartUnexplained(const Entrant *entrant, double wall_seconds, double cpu_seconds) {
  double asleep = entrant->asleep_seconds / fmax(entrant->sampled_seconds, DBL_MIN);
  double writing = (double)entrant->warm_up.outcome.output_bytes / HASHED_BYTES_A_SECOND;
  return 1 - asleep - (cpu_seconds + writing + NEGLIGIBLE_SECONDS) / wall_seconds;
}

static bool Sleeps(const Entrant *entrant) {
  const Outcome *run = &entrant->warm_up.outcome;
  return entrant->sampled_seconds > 0
             ? entrant->asleep_seconds >
                   fmax(SIGN_OF_SLEEP * entrant->sampled_seconds, 2 * NEGLIGIBLE_SECONDS)
             : PartUnexplained(entrant, run->wall_seconds, run->cpu_seconds) > SIGN_OF_SLEEP;
}

const char *FindObstacleToTogether(const Contest *contest) {
  const Entrant *end = contest->entrants + contest->count;
  for (size_t i = 0; i < contest->count; i++)
    if (g_strcmp0(contest->tasks[i].prepare, contest->tasks->prepare) != 0)
      return "each needs a --prepare of its own";
  for (const Entrant *entrant = contest->entrants; entrant < end; entrant++) {
    const Outcome *run = &entrant->warm_up.outcome;
    if (Sleeps(entrant))
      return "one of them waits, and CPU time leaves that out";
    if (run->cpu_seconds > SIGN_OF_THREADS * run->wall_seconds + NEGLIGIBLE_SECONDS)
      return "one of them uses several cores";
    for (const Entrant *other = contest->entrants; other < end; other++) {
      const Outcome *less = &other->warm_up.outcome;
      if (run->cpu_seconds > UNEQUAL_FACTOR * less->cpu_seconds + NEGLIGIBLE_SECONDS)
        return "one takes far longer than another, and so would run mostly alone";
      if ((double)run->peak_bytes > UNEQUAL_FACTOR * (double)less->peak_bytes + NEGLIGIBLE_BYTES)
        return "one uses far more memory than another, with which it would share the cache";
    }
  }
  return NULL;
}

static void NoteCrowding(Contest *contest) {
  double worst = 0;
  for (const Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
       entrant++)
    if (entrant->sampled_seconds > 0)
      worst = fmax(worst, PartUnexplained(entrant, entrant->profile->wall_seconds,
                                          entrant->profile->cpu_seconds));
  if (worst < SIGN_OF_CROWDING)
    return;
  g_autofree char *earlier = contest->note;
  contest->note = g_strdup_printf(
      "%s%sThe machine was busy: a command spent %.0f%% of its time waiting for a core. That makes "
      "the times longer, and the interval wider.",
      earlier != NULL ? earlier : "", earlier != NULL ? " " : "", 100 * worst);
}

static bool CanShowFunctions(const Contest *contest) {
  double longest = 0;
  double longest_unsampled = 0;
  for (size_t i = 0; i < contest->count; i++) {
    const Profile *profile = contest->entrants[i].profile;
    longest = fmax(longest, profile->cpu_seconds);
    if (profile->samples < FEWEST_SAMPLES_FOR_TABLE)
      longest_unsampled = fmax(longest_unsampled, profile->cpu_seconds);
  }
  return longest_unsampled <= NEGLIGIBLE_PART * longest;
}

// With none of its functions.
static void EmptyProfile(Entrant *entrant) {
  g_autoptr(Profile) old = entrant->profile;
  Profile *empty = entrant->profile = NewSumOfRuns();
  empty->cpu_seconds = old->cpu_seconds;
  empty->wall_seconds = old->wall_seconds;
  if (entrant->cannot_be_sampled)
    AddWarning(empty, "%s", (const char *)old->warnings->pdata[old->warnings->len - 1]);
}

// A function's time is its share of the timed runs, so that the report has one total.
void FinishProfiles(Contest *contest) {
  for (Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
       entrant++) {
    Profile *profile = entrant->profile;
    double cpu_seconds = EstimateTime(entrant->runs, true).median;
    double whole = fmax(profile->cpu_seconds, profile->total_seconds);
    ScaleTimes(profile, whole > 0 ? cpu_seconds / whole : 0);
    profile->cpu_seconds = cpu_seconds;
    profile->wall_seconds = contest->method == METHOD_TOGETHER
                                ? entrant->warm_up.outcome.wall_seconds
                                : EstimateTime(entrant->runs, false).median;
  }
  if (contest->method == METHOD_TURNS)
    NoteCrowding(contest);
  bool shows_functions = CanShowFunctions(contest);
  for (size_t i = 0; i < contest->count; i++)
    if (!shows_functions || contest->entrants[i].profile->samples < FEWEST_SAMPLES_FOR_TABLE)
      EmptyProfile(&contest->entrants[i]);
}
