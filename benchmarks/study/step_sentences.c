// One step in words: what the profile showed, the prediction, the result, and why they differ.
#include <math.h>

#include "benchmarks/study/present.h"
#include "benchmarks/study/words.h"

// With fewer, a share of a half is uncertain by more than ten points either way.
enum { FEW_SAMPLES = 100 };

const char *StateProfile(const Step *step) {
  if (step->sample.totals == NULL)
    return SAY("%s has no profile, because it timed out.", step->name);
  if (step->totals == NULL)
    return SAY("%s has no profile, because it ended before a sample was taken.", step->name);
  const Profile *profile = step->totals->profile;
  g_autoptr(GPtrArray) ranking = RankFunctions(step->totals);
  const Row *leader = ranking->pdata[0];
  bool is_few = profile->samples < FEW_SAMPLES;
  return SAY("%s takes %s (%s), and %s leads with %s of that in its own code (%s%s%s).", step->name,
             SECONDS(step->timing->time.median), CountOf(step->timing->seconds->len, "timed run"),
             leader->name, SHARE(ShareOf(profile, leader->self_seconds)), is_few ? "only " : "",
             CountOf(profile->samples, "sample"), is_few ? ", so the shares are rough" : "");
}

static const char *NameFixedFunctions(const Step *step) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (char **name = step->fixed_functions; *name != NULL; name++)
    g_ptr_array_add(names, *name);
  return JoinWords(names);
}

const char *StatePrediction(const Step *step) {
  if (*step->fixed_functions == NULL)
    return SAY("%s declares no functions that it sets out to fix, so it has no ceiling.",
               step->name);
  const char *aim = SAY("%s sets out to fix %s.", step->name, NameFixedFunctions(step));
  const StepPrediction *prediction = &step->prediction;
  if (isnan(prediction->share))
    return SAY("%s There is no profile of what it builds on, so it has no ceiling.", aim);
  const char *share =
      SAY("That is %s of %s's time", SHARE(prediction->share), step->previous->name);
  if (isinf(prediction->ceiling.median))
    return SAY("%s %s, so the samples set no ceiling.", aim, share);
  return SAY("%s %s, so the ceiling is %s.", aim, share, GAIN(prediction->ceiling.median));
}

const char *StateResult(const Study *study, const Step *step) {
  if (!IsMeasured(step))
    return SAY("%s was stopped after %g s.", step->name, study->request->plan.timeout_seconds);
  const char *time = SAY("%s takes %s", step->name, SECONDS(step->timing->time.median));
  if (step->previous == NULL)
    return SAY("%s.", time);
  Gain gain = step->gain;
  const char *result = SAY("%s, and is %s.", time, ClaimInWords(gain, step->previous->name));
  if (!IsFaster(gain))
    return result;
  return SAY("%s The runs allow %s.", result, StateRange(gain.low, gain.high));
}
