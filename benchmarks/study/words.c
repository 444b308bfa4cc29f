// Lists, counts, gains and findings in words.
#include "benchmarks/study/words.h"

#include <math.h>

#include "benchmarks/trials/cells.h"
#include "profiles/support/arrays.h"

const char *Keep(char *text) {
  const char *kept = g_intern_string(text);
  g_free(text);
  return kept;
}

const char *CountOf(uint64_t count, const char *noun) {
  return SAY("%s %s%s", COUNT(count), noun, count == 1 ? "" : "s");
}

const char *JoinWords(const GPtrArray *words) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < words->len; i++) {
    const char *separator = i + 1 == words->len ? " and " : ", ";
    g_string_append_printf(text, "%s%s", i > 0 ? separator : "", (const char *)words->pdata[i]);
  }
  return Keep(g_string_free(text, false));
}

const char *ClaimAsFigure(Gain gain) {
  return gain.difference == DIFFERENCE_UNDETECTED ? NO_DIFFERENCE : GAIN(gain.ratio);
}

const char *StateRange(double low, double high) {
  if (isnan(low))
    return "-";
  return isinf(high) ? SAY("%s or more", GAIN(low)) : SAY("%s to %s", GAIN(low), GAIN(high));
}

const char *ClaimInWords(Gain gain, const char *other) {
  if (gain.difference == DIFFERENCE_UNDETECTED)
    return SAY("not detectably faster or slower than %s", other);
  const char *vagueness = gain.difference == DIFFERENCE_UNTESTED ? "perhaps " : "";
  if (gain.ratio >= 1)
    return SAY("%s%s as fast as %s", vagueness, GAIN(gain.ratio), other);
  return SAY("%sslower than %s, and takes %s as long", vagueness, other, GAIN(1 / gain.ratio));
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
    if (timing->status == STATUS_MEASURED && timing->seconds->len < FEWEST_FOR_INTERVAL)
      return SAY("With this --runs or --budget %s had only %s, and a gain from fewer than %d "
                 "rounds has no interval and may be noise.",
                 timing->linker->name, CountOf(timing->seconds->len, "timed run"),
                 FEWEST_FOR_INTERVAL);
  return "";
}

const char *StateNoise(const Study *study) {
  return IsNoisy(study)
             ? SAY("%s So the times are too long; run the study again on a quiet machine.",
                   study->noise)
             : "";
}
