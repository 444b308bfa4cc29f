// The study's findings as sentences.
#include "benchmarks/study/statements.h"

#include <math.h>

#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

// The title tells of the lookups' fall only if it is by this factor.
#define STRIKING_FALL 4

const char *LookupTime(const Step *step) {
  return StateCost(CostOf(step, QUESTION_LOOKUP));
}

const char *StateTitle(const Study *study) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  double before = LookupSeconds(Baseline(study)->totals);
  double after = NAN;
  for (guint i = 1; i < steps->len; i++)
    if (!CostOf(steps->pdata[i], QUESTION_LOOKUP).is_rough)
      after = fmin(after, LookupSeconds(((const Step *)steps->pdata[i])->totals));
  if (!(after > 0 && before > STRIKING_FALL * after))
    return "What a linker's two lookups cost";
  return SAY("How two lookups went from %s to %s", SECONDS(before), SECONDS(after));
}

const char *StateLookups(const Study *study) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  g_autoptr(GPtrArray) times = g_ptr_array_new();
  for (guint i = 0; i < steps->len; i++) {
    const Step *step = steps->pdata[i];
    if (step->totals != NULL)
      g_ptr_array_add(times, (char *)SAY("%s with %s", LookupTime(step), IndexOf(step).phrase));
  }
  if (times->len == 0)
    return "No back end linked for long enough to be sampled, and within the timeout.";
  return SAY("The two lookups take %s.", JoinWords(times));
}

const char *NameLink(const Study *study) {
  double scale = study->request->scale;
  if (!IsGenerated(study->request))
    return Keep(PrintableText(study->trial->link.name));
  return SAY("a test program %sthe size of a real one from 2008",
             scale == 1 ? "" : SAY("%g times ", scale));
}

const char *StateSpeed(const Study *study) {
  const Step *baseline = Baseline(study);
  const Step *best = BestStep(study);
  double timeout = study->request->plan.timeout_seconds;
  if (best == NULL)
    return SAY("No back end linked %s within %g s", study->trial->link.name, timeout);
  const char *linking = SAY("%s links %s in %s", best->name, study->trial->link.name,
                            SECONDS(best->timing->time.median));
  if (!IsMeasured(baseline))
    return SAY("%s, while %s was stopped after %g s", linking, baseline->name, timeout);
  if (best != baseline)
    return SAY("%s, %s", linking, ClaimInWords(best->speed_up, baseline->name));
  return SAY("%s%s", linking, study->steps->len > 1 ? ", and no step is detectably faster" : "");
}

const char *StateSameBytes(const Study *study) {
  if (study->witness == NULL)
    return "There is no output to compare.";
  unsigned count = 0;
  FOR_EACH (Timing, timing, study->trial->timings)
    count += timing->status == STATUS_MEASURED;
  const char *bytes = CountOf(study->program->len, "byte");
  const char *written = SAY("Every back end wrote the same %s under both schedules", bytes);
  if (count < study->trial->timings->len)
    written = SAY("Every link that finished wrote the same %s", bytes);
  const Link *link = &study->trial->link;
  if (link->expected_output == NULL)
    return SAY("%s.", written);
  if (!study->witness->was_executed)
    return SAY("%s. That program was not run, because %s is not installed.", written,
               link->toolchain->emulator);
  return SAY("%s. That program prints the right checksum, %s, in the emulator %s.", written,
             Keep(g_strchomp(g_strdup(link->expected_output))), link->toolchain->emulator);
}

const char *StateFewRuns(const Study *study) {
  FOR_EACH (Timing, timing, study->trial->timings)
    if (timing->status == STATUS_MEASURED && timing->runs->len < FEWEST_FOR_INTERVAL)
      return SAY("With this --runs or --budget %s had only %s, and a gain from fewer than %d "
                 "rounds has no interval and may be noise.",
                 timing->linker->name, CountOf(timing->runs->len, "timed run"),
                 FEWEST_FOR_INTERVAL);
  return "";
}

const char *StateUnclear(const Study *study) {
  g_autoptr(GPtrArray) pairs = g_ptr_array_new();
  const char *remainder = "";
  FOR_EACH (Step, step, study->steps) {
    if (WasRunTogether(step))
      g_ptr_array_add(pairs, (char *)SAY("%s with %s", step->name, step->builds_on));
    if (step->gain.difference == DIFFERENCE_UNDETECTED)
      remainder = "An unclear gain has 1 in its interval; any real one lies within that.";
  }
  if (pairs->len == 0)
    return remainder;
  return Keep(g_strchomp(g_strdup_printf(
      "Taking turns showed no difference, so %s ran together on one core, which shows far smaller "
      "gains. Such a gain is one of CPU time. %s",
      JoinWords(pairs), remainder)));
}

const char *StateNoise(const Study *study) {
  return IsNoisy(study)
             ? SAY("%s So the times are too long; run the study again on a quiet machine.",
                   study->noise)
             : "";
}
