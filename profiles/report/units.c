// Readable units, with at least three significant digits.
#include "profiles/report/units.h"

#include <math.h>

#include "profiles/analysis/profile.h"

static int DecimalsFor(double value) {
  return fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
}

char *FormatSeconds(double seconds) {
  static const char *const small_units[] = {"ms", "µs", "ns"};
  const double rounds_to_one = 0.9995;
  if (isnan(seconds))
    return g_strdup("-");
  if (seconds == 0)
    return g_strdup("0 s");
  if (fabs(seconds) >= rounds_to_one)
    return g_strdup_printf("%.2f s", seconds);
  size_t unit = 0;
  double value = seconds * 1000;
  for (; fabs(value) < rounds_to_one && unit + 1 < G_N_ELEMENTS(small_units); unit++)
    value *= 1000;
  return g_strdup_printf("%.*f %s", DecimalsFor(value), value, small_units[unit]);
}

char *FormatTime(double time, const char *unit) {
  if (isnan(time) || g_str_equal(unit, "seconds"))
    return FormatSeconds(time);
  // A multiple of cycles, from gprof, has decimals. Anything else was counted.
  if (time != round(time) || fabs(time) > (double)INT64_MAX / 2 || strchr(unit, ' ') != NULL)
    return g_strdup_printf("%.2f %s", time, unit);
  g_autofree char *count = FormatCount((uint64_t)fabs(time));
  return g_strdup_printf("%s%s %s", time < 0 ? "-" : "", count, unit);
}

char *FormatCount(uint64_t count) {
  if (count == UNKNOWN_COUNT)
    return g_strdup("-");
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" G_GUINT64_FORMAT, count);
  for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
    g_string_insert_c(text, at, ',');
  return g_string_free(text, false);
}

char *FormatBytes(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes == UNKNOWN_COUNT)
    return g_strdup("-");
  size_t unit = 0;
  double value = (double)bytes;
  for (; value >= 1024; unit++)
    value /= 1024;
  return g_strdup_printf("%.*f %s", unit == 0 ? 0 : DecimalsFor(value), value, units[unit]);
}

char *FormatShare(double fraction) {
  return isnan(fraction) ? g_strdup("-") : g_strdup_printf("%.1f%%", 100 * fraction);
}

char *FormatGain(double factor) {
  if (!isfinite(factor))
    return g_strdup(isnan(factor) ? "-" : "unbounded");
  if (factor > 0 && factor < 0.1)
    return g_strdup_printf("%.2g×", factor);
  if (factor < 1000 || factor > (double)INT64_MAX)
    return g_strdup_printf("%.*f×", DecimalsFor(factor), factor);
  g_autofree char *whole = FormatCount((uint64_t)round(factor));
  return g_strconcat(whole, "×", NULL);
}
