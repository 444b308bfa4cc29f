// The study's opening: its title, and the bars of the three links that it sets side by side.
#include "benchmarks/study/picture.h"

#include <math.h>

#include "benchmarks/study/markup.h"
#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/report/bars.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/text.h"

EMBED_FILE(lookups_file_svg, "benchmarks/study/page/lookups_file.svg");

// The title tells of the lookups' fall only if it is by this factor.
#define STRIKING_FALL 4

enum { FILE_EM_PIXELS = 17, FILE_MARGINS_PIXELS = 104 };

// Samples cannot tell a few microseconds from none.
static const char *LookupTime(const Step *step) {
  return LookupSeconds(step->totals) > 0 ? SECONDS(LookupSeconds(step->totals)) : "no sampled time";
}

const char *StateTitle(const Study *study) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  double before = LookupSeconds(Baseline(study)->totals);
  double after = NAN;
  for (guint i = 1; i < steps->len; i++)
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

static const char *Draw(const Study *study, double *height) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  g_autofree Bar *bars = NEW_ZEROED(Bar, steps->len);
  for (guint i = 0; i < steps->len; i++) {
    const Step *step = steps->pdata[i];
    bars[i] = (Bar){.name = IndexOf(step).label,
                    .seconds = step->timing->time.median,
                    .absence = Keep(FormatTiming(step->timing, study->request->plan)),
                    .totals = step->totals,
                    .cpu_seconds = step->timing->time.median};
  }
  g_autoptr(GString) out = g_string_new(NULL);
  BarChart chart = {bars, steps->len, StateLookups(study), lookups, "lookups"};
  *height = AppendBars(out, &chart);
  return g_intern_string(out->str);
}

const char *DrawLookups(const Study *study) {
  double height;
  return Draw(study, &height);
}

const char *DrawLookupsAlone(const Study *study) {
  double height;
  const char *picture = Draw(study, &height);
  return HTML(lookups_file_svg, {"title", StateTitle(study)}, {"picture", picture},
              {"link", SAY("%s%s", NameLink(study), IsNoisy(study) ? ", on a busy machine" : "")},
              {"height", SAY("%.0f", height * FILE_EM_PIXELS + FILE_MARGINS_PIXELS)});
}
