// The findings of the whole study in words. No sentence here assumes how a run came out.
#include <math.h>

#include "benchmarks/study/present.h"
#include "benchmarks/study/words.h"
#include "profiles/support/arrays.h"

// With less than this, the two lookups are not what makes a link slow.
#define LEAST_SHARE_TO_BLAME 0.5

// A wider interval of an exponent could hold both linear and quadratic growth.
#define WIDEST_TELLING_INTERVAL 1.0

static const char *TimeOf(const Step *step) {
  return SECONDS(step->timing->time.median);
}

const char *StateTitle(const Study *study) {
  const Step *best = BestStep(study);
  if (best == NULL || !IsFaster(best->speed_up) || IsNoisy(study))
    return "Where a linker's time goes";
  return SAY("How a linker got from %s to %s", TimeOf(Baseline(study)), TimeOf(best));
}

const char *StateJob(const Study *study) {
  const Link *link = &study->trial->link;
  if (!IsGenerated(study->request))
    return SAY("Here it links %s, for the %s processor.", link->name, link->toolchain->name);
  double scale = study->request->scale;
  return SAY("Here it links a test program %sthe size of a real one from 2008.",
             scale == 1 ? "" : SAY("%g times ", scale));
}

const char *StateSlowPart(const Study *study) {
  const Step *baseline = Baseline(study);
  if (!IsMeasured(baseline))
    return SAY("The first version, %s, did not finish in time.", baseline->name);
  const char *start = SAY("The first version, %s, takes %s", baseline->name, TimeOf(baseline));
  if (baseline->totals == NULL)
    return SAY("%s.", start);
  if (LookupShare(baseline->totals) >= LEAST_SHARE_TO_BLAME)
    return SAY("%s. It spends %s of that in two lookups, %s and %s, which %s what lies at a "
               "position in the code.",
               start, SHARE(LookupShare(baseline->totals)), lookups[0], lookups[1],
               g_str_equal(baseline->name, "naive") ? "walk a linked list to find" : "find");
  g_autoptr(GPtrArray) ranking = RankFunctions(baseline->totals);
  const Row *leader = ranking->pdata[0];
  return SAY("%s. Its costliest function is %s, with %s of that.", start, leader->name,
             SHARE(ShareOf(baseline->totals->profile, leader->self_seconds)));
}

const char *StateChanges(const Study *study) {
  if (study->steps->len == 1)
    return "Nothing: this study has only one version.";
  g_autoptr(GPtrArray) indexes = g_ptr_array_new();
  g_autoptr(GPtrArray) schedules = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps)
    if (step != Baseline(study))
      g_ptr_array_add(IsBackEnd(step) ? indexes : schedules, (char *)step->name);
  const char *index = SAY("Step by step, the linker gets other data structures for keeping track "
                          "of positions (%s)",
                          JoinWords(indexes));
  if (schedules->len == 0)
    return SAY("%s.", index);
  return SAY("%s, and a way to search far less often (from %s on).", index, JoinWords(schedules));
}

const char *StateGain(const Study *study) {
  const Step *best = BestStep(study);
  if (best == Baseline(study))
    return SAY("Nothing: no version is detectably faster than %s.", best->name);
  if (best == NULL || !IsFaster(best->speed_up))
    return SAY("%s.", StateSpeed(study));
  return SAY("The version %s writes the same bytes in %s, and is %s.", best->name, TimeOf(best),
             ClaimInWords(best->speed_up, Baseline(study)->name));
}

const char *StateOwnSchedules(const Study *study) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (Contender, contender, study->contenders)
    if (contender->schedule == SCHEDULE_PENDING)
      g_ptr_array_add(names, (char *)contender->name);
  const char *rule = "A back end's name alone means that it runs under the sweep schedule";
  if (names->len == 0)
    return SAY("%s.", rule);
  return SAY("%s, except for %s, whose own schedule is pending.", rule, JoinWords(names));
}

// NULL if none finished.
static const Linker *FastestUnder(const Study *study, Schedule schedule) {
  const Timing *fastest = NULL;
  FOR_EACH (Contender, contender, study->contenders) {
    const Timing *timing = FindMeasured(study->trial, contender->under[schedule].name);
    if (timing != NULL && (fastest == NULL || timing->time.median < fastest->time.median))
      fastest = timing;
  }
  return fastest != NULL ? fastest->linker : NULL;
}

const char *StateGrid(const Study *study) {
  const Contender *first = &g_array_index(study->contenders, Contender, 0);
  const Linker *start = &first->under[SCHEDULE_SWEEP];
  const Linker *pending = &first->under[SCHEDULE_PENDING];
  Gain by_schedule = CompareLinkers(study, start, pending);
  if (isnan(by_schedule.ratio))
    return "";
  const char *schedule = SAY("With only the schedule changed, %s is %s.", pending->name,
                             ClaimInWords(by_schedule, start->name));
  const Linker *best = FastestUnder(study, SCHEDULE_SWEEP);
  Gain by_index = CompareLinkers(study, start, best);
  if (!IsFaster(by_index))
    return schedule;
  return SAY("%s With only the index changed, %s is %s.", schedule, best->name,
             ClaimInWords(by_index, start->name));
}

const char *StateCosts(const Study *study) {
  const Step *best = BestStep(study);
  if (best == NULL)
    return "";
  Usage usage = best->timing->usage;
  return SAY("%s spends %s of its CPU time in the kernel, and causes %s.", best->name,
             SHARE(usage.system_seconds / usage.cpu_seconds),
             CountOf(usage.page_faults, "page fault"));
}

const char *StateLikeness(const Study *study) {
  const Step *baseline = Baseline(study);
  const char *then =
      SAY("In April 2008 ld-tigcc, the linker for a calculator, took %.0f s to link "
          "an operating system, and spent %s of that in the two lookups.",
          study->original->profile->total_seconds, SHARE(LookupShare(study->original)));
  if (baseline->totals == NULL)
    return SAY("%s %s", then, StateProfile(baseline));
  double scale = study->request->scale;
  return SAY("%s On today's machine, and at %sthat size, %s spends %s there. Compare the shares, "
             "not the times.",
             then, scale == 1 ? "" : SAY("%g times ", scale), baseline->name,
             SHARE(LookupShare(baseline->totals)));
}

const char *StateDisagreement(const Study *study) {
  const Step *baseline = Baseline(study);
  if (baseline->trace.totals == NULL || study->gprof.totals == NULL)
    return SAY("%s timed out, so gprof cannot be compared with real stacks.", baseline->name);
  if (!(study->gprof.totals->profile->total_seconds > 0))
    return SAY("%s ended before gprof took a sample, so there is no estimate.", baseline->name);
  if (study->disagreements->len == 0)
    return SAY("On %s, gprof's estimates agree with the measured stacks.", baseline->name);

  // The widest miss on either side: time given to one function is missing from another.
  g_autoptr(GString) text = g_string_new(NULL);
  bool is_said[2] = {false, false};
  FOR_EACH (Disagreement, found, study->disagreements) {
    bool is_too_high = found->gprof_share > found->trace_share;
    if (!is_said[is_too_high])
      g_string_append_printf(text, "%s %s under %s, where the trace shows %s",
                             text->len > 0 ? ", and" : "", SHARE(found->gprof_share),
                             found->function, SHARE(found->trace_share));
    is_said[is_too_high] = true;
  }
  return SAY("Of %s's time gprof puts%s.", baseline->name, text->str);
}

const char *StateGrowth(const Study *study) {
  g_autoptr(GPtrArray) known = g_ptr_array_new();
  g_autoptr(GPtrArray) unknown = g_ptr_array_new();
  FOR_EACH (Contender, contender, study->contenders) {
    Guess exponent = GuessGrowth(study->series, contender->name);
    if (exponent.high - exponent.low <= WIDEST_TELLING_INTERVAL)
      g_ptr_array_add(known, (char *)SAY("%.1f for %s", exponent.value, contender->name));
    else
      g_ptr_array_add(unknown, (char *)contender->name);
  }
  const char *doubt =
      unknown->len > 0 ? SAY("These runs cannot tell the exponent of %s.", JoinWords(unknown)) : "";
  if (known->len == 0)
    return doubt;
  return SAY("From scale %g to %g, time grows with an exponent of about %s. %s",
             TrialAt(study->series, 0)->link.size,
             TrialAt(study->series, study->series->len - 1)->link.size, JoinWords(known), doubt);
}
