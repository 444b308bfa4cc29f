// Lists, counts and gains in words.
#include "benchmarks/study/words.h"

#include <math.h>

#include "benchmarks/measure/cells.h"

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

// A few runs do not bear a third digit.
static const char *FormatFactor(Gain gain, double factor) {
  if (gain.rough == NULL || gain.is_bound)
    return GAIN(factor);
  double rounded = g_ascii_strtod(SAY("%.2g", factor), NULL);
  return rounded < 100 ? SAY("%g×", rounded) : GAIN(rounded);
}

const char *ClaimAsFigure(Gain gain) {
  if (isnan(gain.ratio))
    return "-";
  const char *mark = gain.rough != NULL ? FEW_RUNS_MARK : "";
  if (gain.difference != DIFFERENCE_DETECTED)
    return SAY(NO_DIFFERENCE "%s", mark);
  const char *bound = IsFaster(gain) ? "at least " : "at most ";
  return SAY("%s%s%s", gain.is_bound ? bound : "", FormatFactor(gain, gain.claimed), mark);
}

const char *StateRange(double low, double high) {
  return isinf(high) ? SAY("%s or more", GAIN(low)) : SAY("%s to %s", GAIN(low), GAIN(high));
}

static const char *MentionFewRuns(Gain gain) {
  if (gain.rough == NULL)
    return "";
  guint runs = gain.rough->seconds->len;
  return SAY(" (from %s of %s)", runs == 1 ? "one run" : SAY("only %u runs", runs),
             gain.rough->linker->name);
}

const char *ClaimInWords(Gain gain, const char *other) {
  const char *vagueness = gain.rough != NULL ? "about " : "";
  const char *bound = gain.is_bound ? "at least " : vagueness;
  if (gain.difference != DIFFERENCE_DETECTED)
    return SAY("not detectably faster or slower than %s%s", other, MentionFewRuns(gain));
  if (IsFaster(gain))
    return SAY("%s%s as fast as %s%s", bound, FormatFactor(gain, gain.claimed), other,
               MentionFewRuns(gain));
  return SAY("slower than %s, and takes %s%s as long%s", other, bound,
             FormatFactor(gain, 1 / gain.claimed), MentionFewRuns(gain));
}
