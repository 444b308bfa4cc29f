// Whether two commands gave the same result, and what would show a smaller change between them.
#include "profiles/compare/steps.h"

#include <math.h>

#include "profiles/compare/sampling.h"
#include "profiles/support/arrays.h"

static uint64_t ResultOf(const Run *run, ResultPart part) {
  switch (part) {
  case RESULT_OUTPUT:
    return run->outcome.output_bytes > 0 ? run->outcome.output_hash : 0;
  case RESULT_FILES:
    return run->files_hash;
  default:
    return (uint64_t)run->outcome.exit_status;
  }
}

static bool Varies(const Entrant *entrant, ResultPart part) {
  FOR_EACH (Run, run, entrant->runs)
    if (ResultOf(run, part) != ResultOf(&g_array_index(entrant->runs, Run, 0), part))
      return true;
  return entrant->runs->len == 1 &&
         ResultOf(&entrant->warm_up, part) != ResultOf(&g_array_index(entrant->runs, Run, 0), part);
}

static Agreement CompareResults(const Entrant *before, const Entrant *after, ResultPart part) {
  uint64_t old = ResultOf(&g_array_index(before->runs, Run, 0), part);
  uint64_t new = ResultOf(&g_array_index(after->runs, Run, 0), part);
  if (Varies(before, part) || Varies(after, part))
    return AGREEMENT_VARIES;
  if (old != new)
    return AGREEMENT_DIFFERS;
  return old == 0 || part == RESULT_STATUS ? AGREEMENT_NOTHING : AGREEMENT_SAME;
}

static uint64_t PeakBytes(const Entrant *entrant) {
  uint64_t peak = 0;
  FOR_EACH (Run, run, entrant->runs)
    peak = MAX(peak, run->outcome.peak_bytes);
  return peak;
}

// Each method points only to those after it, and only to one that suits these commands.
static const char *Advise(const Contest *contest) {
  if (contest->method == METHOD_TURNS)
    return FindObstacleToTogether(contest) == NULL ? "a longer --budget, or --method together"
                                                   : "a longer --budget";
  return contest->method == METHOD_TOGETHER ? "a longer --budget, or --method instructions"
                                            : "a longer --budget";
}

static Verdict Judge(const Contest *contest, size_t before, size_t after) {
  Verdict verdict =
      VerdictOfGain(JudgeEntrants(contest, before, after), CostOfEntrant(contest, before),
                    CostOfEntrant(contest, after),
                    contest->method == METHOD_INSTRUCTIONS ? "instructions" : "seconds");
  verdict.is_by_clock = contest->method == METHOD_TURNS;
  return verdict;
}

// A count holds neither sleep nor the kernel. Two plain runs of each can show only a gross change.
static bool IsSlowerUncounted(const Entrant *before, const Entrant *after) {
  const double factor = 3;
  const double least_seconds = 0.1;
  double old = fmax(before->warm_up.outcome.wall_seconds, EstimateTime(before->runs, false).median);
  double new = fmin(after->warm_up.outcome.wall_seconds, EstimateTime(after->runs, false).median);
  return new > least_seconds &&new / old >
         factor *fmax(after->profile->total_seconds / before->profile->total_seconds, 1);
}

static const Pairing *Pair(const Contest *contest, size_t step) {
  const Entrant *before = &contest->entrants[step - 1];
  const Entrant *after = &contest->entrants[step];
  Pairing *pairing = NEW_ZEROED(Pairing, 1);
  *pairing = (Pairing){.method = contest->method,
                       .rounds = JudgeEntrants(contest, step - 1, step).rounds,
                       .peak_bytes = {PeakBytes(before), PeakBytes(after)},
                       .missing_file = after->warm_up.missing_file ?: before->warm_up.missing_file,
                       .advice = Advise(contest),
                       .note = contest->note,
                       .is_slower_uncounted = contest->method == METHOD_INSTRUCTIONS &&
                                              IsSlowerUncounted(before, after),
                       .over_first = Judge(contest, 0, step)};
  if (pairing->is_slower_uncounted)
    pairing->note =
        "By the clock it got far slower, in waiting or in the kernel, which no count shows.";
  for (ResultPart part = 0; part < RESULT_PARTS; part++)
    pairing->agreements[part] = CompareResults(before, after, part);
  return pairing;
}

Ladder MakeLadder(const Contest *contest, const char *const *names) {
  for (size_t i = 0; i < contest->count; i++) {
    SetFact(contest->entrants[i].profile, "command", contest->tasks[i].shell);
    SetFact(contest->entrants[i].profile, "name", names[i]);
  }
  Ladder ladder = {NEW_ZEROED(Comparison, contest->count - 1), .count = contest->count - 1};
  for (size_t step = 1; step < contest->count; step++)
    ladder.steps[step - 1] = (Comparison){names[step - 1],
                                          names[step],
                                          SumProfile(contest->entrants[step - 1].profile),
                                          SumProfile(contest->entrants[step].profile),
                                          Judge(contest, step - 1, step),
                                          .pairing = Pair(contest, step)};
  return ladder;
}
