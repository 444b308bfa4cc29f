// Decides which runs to make and when to stop.
#include "profiles/compare/contest.h"

#include <math.h>

#include "profiles/analysis/merge.h"
#include "profiles/compare/sampling.h"
#include "profiles/run/rounds.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define SECONDS_FOR_FURTHER_COMMAND 3 // in the usual budget
#define USUAL_TIMEOUT_SECONDS 600

// Of the budget. Rounds that cost next to nothing are worth having, even where six would do.
#define PART_FOR_SAMPLING 0.15
#define LEAST_PART_FOR_TIMING 0.05
#define CHEAP_PAIR_SECONDS 0.05

// A count moves a little with the environment, as it does with a program's name. So each round
// has another, and that is part of the measured noise.
static const char *const *const environments[] = {NULL, WORDS("ATPOS_PADDING=1"),
                                                  WORDS("ATPOS_PADDING=1", "ATPOS_PADDING_2=22")};

// Three counts of each that lie this close together need no more: as with six tosses of a coin, two
// equal programs fall so neatly apart only one time in 32.
#define STEADY_PART 1e-4
#define STEADY_INSTRUCTIONS 5000

typedef struct {
  Contest *contest;
  double start, budget_seconds;
  double round_start; // of the last pair of rounds
  size_t least_rounds;
} Session;

static Estimate EstimateCount(const Entrant *entrant) {
  Estimate count = EstimateMedian((double *)(void *)entrant->counts->data, entrant->counts->len);
  if (!isnan(count.low))
    return count;
  FOR_EACH (double, instructions, entrant->counts)
    count =
        (Estimate){count.median, fmin(count.low, *instructions), fmax(count.high, *instructions)};
  return count;
}

static bool IsSteady(const Entrant *entrant) {
  Estimate count = EstimateCount(entrant);
  return entrant->counts->len >= G_N_ELEMENTS(environments) &&
         count.high - count.low <= STEADY_PART * count.median + STEADY_INSTRUCTIONS;
}

// Counts do not drift, so they need no pairing: the interval allows for the range of each.
Gain JudgeEntrants(const Contest *contest, size_t before, size_t after) {
  const Entrant *old = &contest->entrants[before];
  const Entrant *new = &contest->entrants[after];
  if (contest->method != METHOD_INSTRUCTIONS)
    return JudgeRuns(old->runs, new->runs, contest->method == METHOD_TOGETHER);
  Estimate from = EstimateCount(old);
  Estimate to = EstimateCount(new);
  size_t rounds = MIN(old->counts->len, new->counts->len);
  if (rounds < FEWEST_FOR_INTERVAL && !(IsSteady(old) && IsSteady(new)))
    from.low = from.high = NAN;
  return GainBetween(from.median / to.median, from.low / to.high, from.high / to.low, rounds);
}

double CostOfEntrant(const Contest *contest, size_t index) {
  const Entrant *entrant = &contest->entrants[index];
  return contest->method == METHOD_INSTRUCTIONS
             ? round(entrant->profile->total_seconds)
             : EstimateTime(entrant->runs, contest->method == METHOD_TOGETHER).median;
}

static bool HasEnough(const Contest *contest) {
  for (size_t step = 1; step < contest->count; step++)
    if (!MayStop(JudgeEntrants(contest, step - 1, step), contest->fail_over) ||
        !MayStop(JudgeEntrants(contest, 0, step), contest->fail_over))
      return false;
  return true;
}

// Rounds come two at a time, so that the orders are in balance.
static bool WantsRound(void *context, size_t round) {
  Session *session = context;
  const Contest *contest = session->contest;
  if (round % 2 == 1)
    return true;
  double now = ReadSeconds();
  double pair_seconds = now - session->round_start;
  session->round_start = now;
  double spent = (now - session->start) / session->budget_seconds;
  if (round < session->least_rounds)
    return true;
  bool is_cheap = spent < LEAST_PART_FOR_TIMING && pair_seconds < CHEAP_PAIR_SECONDS;
  if (IsTimeToLook(round) && !is_cheap && HasEnough(contest))
    return false;
  return spent + pair_seconds / session->budget_seconds <= 1 - PART_FOR_SAMPLING;
}

static void AnnounceTurn(const Session *session, const char *doing, size_t index, size_t round) {
  Announce("round %zu, after %.0f s of a budget of %g: %s %s", round + 1,
           ReadSeconds() - session->start, session->budget_seconds, doing,
           session->contest->tasks[index].shell);
}

static bool WantsOneRound(G_GNUC_UNUSED void *context, size_t round) {
  return round == 0;
}

static bool WarmUp(void *context, size_t index, G_GNUC_UNUSED size_t round, GError **error) {
  Contest *contest = ((Session *)context)->contest;
  Announce("warming up with %s", contest->tasks[index].shell);
  return TimeTask(&contest->runner, &contest->tasks[index], &contest->entrants[index].warm_up,
                  error);
}

static bool TimeInTurn(void *context, size_t index, size_t round, GError **error) {
  Contest *contest = ((Session *)context)->contest;
  AnnounceTurn(context, "timing", index, round);
  Run run;
  bool has_run = TimeTask(&contest->runner, &contest->tasks[index], &run, error);
  g_array_append_val(contest->entrants[index].runs, run);
  return has_run;
}

// Only the warm-ups could tell whose file is whose.
static bool TimeAtOnce(void *context, size_t only, size_t round, GError **error) {
  Contest *contest = ((Session *)context)->contest;
  AnnounceTurn(context, "timing the others together with", only, round);
  g_autofree Run *runs = NEW_ZEROED(Run, contest->count);
  bool have_run = TimeTogether(&contest->runner, contest->tasks, contest->count, runs, error);
  for (size_t i = 0; i < contest->count; i++) {
    runs[i].files_hash = contest->entrants[i].warm_up.files_hash;
    runs[i].missing_file = contest->entrants[i].warm_up.missing_file;
    g_array_append_val(contest->entrants[i].runs, runs[i]);
  }
  return have_run;
}

static bool WantsCounts(void *context, size_t round) {
  const Contest *contest = ((Session *)context)->contest;
  bool are_steady = true;
  for (size_t i = 0; i < contest->count; i++)
    are_steady &= IsSteady(&contest->entrants[i]);
  return !are_steady && WantsRound(context, round);
}

// Following calls is slower, so only the round that gives the profile does.
static bool Count(void *context, size_t index, size_t round, GError **error) {
  Contest *contest = ((Session *)context)->contest;
  Entrant *entrant = &contest->entrants[index];
  AnnounceTurn(context, "counting the instructions of", index, round);
  contest->runner.settings = environments[round % G_N_ELEMENTS(environments)];
  Counting counting = {.follows_calls = round == 0 && CanCountCalls()};
  g_autoptr(Counts) counts = CountTask(&contest->runner, &contest->tasks[index], counting, error);
  if (counts == NULL)
    return false;
  g_array_append_val(entrant->counts, counts->total.instructions);
  if (round == 0) {
    FreeProfile(entrant->profile);
    entrant->profile = ProfileOfCounts(counts);
  }
  return true;
}

// Times, memory and output under valgrind are valgrind's, so a plain round gives those.
static bool CountRounds(Session *session, GError **error) {
  size_t count = session->contest->count;
  if (!RunRounds(&(Rounds){count, session, WantsOneRound, TimeInTurn}, error) ||
      !RunRounds(&(Rounds){count, session, WantsCounts, Count}, error))
    return false;
  for (Entrant *entrant = session->contest->entrants; count-- > 0; entrant++) {
    Profile *profile = entrant->profile;
    if (!IsSteady(entrant)) // to a typical run
      ScaleTimes(profile, EstimateCount(entrant).median / profile->total_seconds);
    profile->wall_seconds = EstimateTime(entrant->runs, false).median;
    profile->cpu_seconds = EstimateTime(entrant->runs, true).median;
  }
  return true;
}

static bool TimeRounds(Session *session, GError **error) {
  Contest *contest = session->contest;
  const char *obstacle = NULL;
  if (contest->method == METHOD_TOGETHER) {
    // This goes by the warm-ups, and a command's very first run may be far slower than the rest.
    if (!RunRounds(&(Rounds){contest->count, session, WantsOneRound, WarmUp}, error))
      return false;
    SampleEntrants(contest, 0);
    obstacle = FindObstacleToTogether(contest);
  }
  if (obstacle != NULL) {
    contest->method = METHOD_TURNS;
    contest->note =
        g_strdup_printf("They took turns, since running together would mislead: %s.", obstacle);
  }
  Rounds in_turn = {contest->count, session, WantsRound, TimeInTurn};
  Rounds at_once = {1, session, WantsRound, TimeAtOnce};
  if (!RunRounds(contest->method == METHOD_TOGETHER ? &at_once : &in_turn, error))
    return false;
  SampleEntrants(contest, PART_FOR_SAMPLING * session->budget_seconds);
  FinishProfiles(contest);
  return true;
}

// A file that none writes is a slip of the pen, and not a result.
static bool CheckFiles(const Contest *contest, GError **error) {
  for (size_t i = 0; i < contest->count; i++)
    if (contest->entrants[i].warm_up.missing_file == NULL)
      return true;
  return SetError(error, "no command writes --same-file %s",
                  contest->entrants->warm_up.missing_file);
}

static bool Measure(Contest *contest, GError **error) {
  bool has_budget = contest->budget_seconds > 0;
  Session session = {
      contest, ReadSeconds(),
      has_budget
          ? contest->budget_seconds
          : USUAL_BUDGET_SECONDS + SECONDS_FOR_FURTHER_COMMAND * (double)(contest->count - 2),
      .least_rounds = has_budget && isnan(contest->fail_over) ? 1 : FEWEST_FOR_INTERVAL};
  if (contest->method == METHOD_INSTRUCTIONS)
    session.least_rounds = MAX(session.least_rounds, G_N_ELEMENTS(environments));
  contest->runner.timeout_seconds = has_budget ? contest->budget_seconds : USUAL_TIMEOUT_SECONDS;
  return RunRounds(&(Rounds){contest->count, &session, WantsOneRound, WarmUp}, error) &&
         CheckFiles(contest, error) &&
         (contest->method == METHOD_INSTRUCTIONS ? CountRounds : TimeRounds)(&session, error);
}

bool RunContest(Contest *contest, GError **error) {
  contest->entrants = NEW_ZEROED(Entrant, contest->count);
  for (size_t i = 0; i < contest->count; i++)
    contest->entrants[i] =
        (Entrant){NewSumOfRuns(), .runs = NEW_GARRAY(Run), .counts = NEW_GARRAY(double)};
  g_autoptr(GError) failure = NULL;
  bool has_run = OpenRunner(&contest->runner, contest->tasks, contest->count, &failure) &&
                 Measure(contest, &failure);
  if (g_error_matches(failure, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return SetError(error, "%s, which is %s", failure->message,
                    contest->budget_seconds > 0 ? "the whole --budget"
                                                : "the limit without a --budget");
  return has_run || SetError(error, "%s", failure->message);
}
