// The study's opening: the bars of the three links that it sets side by side.
#include "benchmarks/study/picture.h"

#include "benchmarks/study/markup.h"
#include "benchmarks/study/statements.h"
#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/report/bars.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(lookups_file_svg, "benchmarks/study/page/lookups_file.svg");

enum { FILE_EM_PIXELS = 17, FILE_MARGINS_PIXELS = 104 };

static const char *Draw(const Study *study, double *height) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  g_autofree Bar *bars = NEW_ZEROED(Bar, steps->len);
  for (guint i = 0; i < steps->len; i++) {
    const Step *step = steps->pdata[i];
    bars[i] = (Bar){.name = IndexOf(step).label,
                    .seconds = step->timing->time.median,
                    .absence = Keep(FormatTiming(step->timing, study->request->plan)),
                    .totals = step->totals,
                    .sum = step->totals != NULL ? LookupTime(step) : NULL,
                    .cpu_seconds = step->timing->time.median};
  }
  g_autoptr(GString) out = g_string_new(NULL);
  BarChart chart = {.bars = bars,
                    .count = steps->len,
                    .label = StateLookups(study),
                    .functions = LOOKUPS,
                    .functions_noun = "lookups"};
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
