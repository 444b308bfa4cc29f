// Draws a bar for each of three links on one linear scale, and the short ones again, magnified.
//
// Lengths are percentages across and ems down, so the picture fits any width with its text at full
// size. The shapes and the style are in page/lookups*.svg.
#include "benchmarks/study/picture.h"

#include <math.h>

#include "benchmarks/study/markup.h"
#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/report/palette.h"
#include "profiles/support/embed.h"
#include "profiles/support/text.h"

EMBED_FILE(lookups_svg, "benchmarks/study/page/lookups.svg");
EMBED_FILE(lookups_row_svg, "benchmarks/study/page/lookups_row.svg");
EMBED_FILE(lookups_lens_svg, "benchmarks/study/page/lookups_lens.svg");
EMBED_FILE(lookups_file_svg, "benchmarks/study/page/lookups_file.svg");

// In ems.
#define KEY_HEIGHT 1.8
#define ROW_HEIGHT 3.2
#define AXIS_HEIGHT 1.5
#define LENS_HEIGHT 3.2

#define LEAST_MAGNIFICATION 4
#define LAST_TICK 0.88 // of the width; a label beyond it would be cut off

enum { NAME_WIDTH = 16, MOST_TICKS = 6, FILE_EM_PIXELS = 17, FILE_MARGINS_PIXELS = 104 };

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
  if (!(after > 0 && before > LEAST_MAGNIFICATION * after))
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

static const char *Percent(double seconds, double scale) {
  return SAY("%.3f%%", seconds > 0 ? 100 * seconds / scale : 0);
}

static void AppendRow(GString *out, const Study *study, const Step *step, double scale, double y) {
  const Totals *totals = step->totals;
  double whole = step->timing->time.median;
  const char *time = Keep(FormatTiming(step->timing, study->request->plan));
  FILL_SLOTS(out, lookups_row_svg, {"y", SAY("%.1f", y)}, {"seconds", SAY("%g", fmax(whole, 0))},
             {"name", Keep(ShortenText(IndexOf(step).label, NAME_WIDTH))},
             {"lookups", totals != NULL ? LookupTime(step) : ""},
             {"whole", totals != NULL ? SAY("in lookups, %s in all", time) : time},
             {"whole_width", Percent(whole, scale)},
             {"both_width", Percent(LookupSeconds(totals), scale)},
             {"first_width", Percent(InclusiveShare(totals, lookups[0]) * whole, scale)});
}

// Ticks are 1, 2 or 5 times a power of ten apart.
static void AppendAxis(GString *out, double scale, double y) {
  double power = pow(10, floor(log10(scale / MOST_TICKS)));
  double least = scale / MOST_TICKS / power;
  double stride = power * (least > 5 ? 10 : least > 2 ? 5 : 2);
  AppendHtml(out, "<svg y=\"%.1fem\" class=\"axis\"><line x2=\"100%%\"/>\n", y);
  for (int tick = 0; tick * stride < LAST_TICK * scale; tick++) {
    const char *x = Percent(tick * stride, scale);
    AppendHtml(out, "<line x1=\"%s\" x2=\"%s\" y2=\"1.1em\"/>", x, x);
    AppendHtml(out, "<text x=\"%s\" dx=\"4\" y=\"1.1em\">%g %s</text>\n", x,
               tick * stride * (scale < 1 ? 1000 : 1), scale < 1 ? "ms" : "s");
  }
  g_string_append(out, "</svg>\n");
}

// The longest time from step `first` on; NAN if none finished.
static double Longest(const GPtrArray *steps, guint first) {
  double longest = NAN;
  for (guint i = first; i < steps->len; i++)
    longest = fmax(longest, ((const Step *)steps->pdata[i])->timing->time.median);
  return longest;
}

// The steps from `first` on, and their axis. Moves `y` below them.
static const char *DrawPanel(const Study *study, const GPtrArray *steps, guint first, double *y) {
  g_autoptr(GString) out = g_string_new(NULL);
  double scale = Longest(steps, first);
  for (guint i = first; i < steps->len; i++) {
    AppendRow(out, study, steps->pdata[i], scale, *y);
    *y += ROW_HEIGHT;
  }
  if (scale > 0)
    AppendAxis(out, scale, *y);
  *y += AXIS_HEIGHT;
  return g_intern_string(out->str);
}

static const char *Draw(const Study *study, double *height) {
  g_autoptr(GPtrArray) steps = ListFeatured(study);
  *height = KEY_HEIGHT;
  const char *links = DrawPanel(study, steps, 0, height);
  const char *lens = "";
  double magnification = Longest(steps, 0) / Longest(steps, 1);
  if (magnification >= LEAST_MAGNIFICATION) {
    double inside = LENS_HEIGHT;
    const char *slivers = DrawPanel(study, steps, 1, &inside);
    lens = HTML(lookups_lens_svg, {"y", SAY("%.1f", *height)}, {"slivers", slivers},
                {"depth", SAY("%.1f", inside - LENS_HEIGHT / 2)},
                {"sliver", SAY("%.2f", 100 / magnification)},
                {"magnification", COUNT((uint64_t)round(magnification))});
    *height += inside;
  }
  return HTML(lookups_svg, {"height", SAY("%.1f", *height)}, {"label", StateLookups(study)},
              {"first_colour", ColourOf(lookups[0]).fill},
              {"second_colour", ColourOf(lookups[1]).fill}, {"links", links}, {"lens", lens});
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
