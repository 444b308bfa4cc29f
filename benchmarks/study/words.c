// Lists, counts and gains in words.
#include "benchmarks/study/words.h"

#include <math.h>

#include "benchmarks/trials/cells.h"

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
