// The story on the page: where it starts, each step in the same four parts, and where it ends.
#include <math.h>

#include "benchmarks/study/page.h"
#include "benchmarks/study/words.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/files.h"

EMBED_FILE(start_html, "benchmarks/study/page/start.html");
EMBED_FILE(step_html, "benchmarks/study/page/step.html");
EMBED_FILE(end_html, "benchmarks/study/page/end.html");
EMBED_FILE(bar_html, "benchmarks/study/page/bar.html");

static const char *NumberOf(const Study *study, const Step *step) {
  return SAY("%td", step - Baseline(study));
}

typedef struct {
  const char *title; // a few words, as text, with a colon in front; or empty
  const char *html;
} Idea;

// An idea gives its lab's answer away, so it is no part of this program but a file beside it, which
// a handout can leave out. The file's first line is its title. A back end without one is told by
// its description.
static Idea ReadIdea(const Step *step) {
  const char *path = Keep(InstalledPath(SAY("share/atpos/ideas/%s.html", step->idea)));
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return (Idea){"", Keep(g_markup_printf_escaped("<p>%s</p>", step->description))};
  int title_length = (int)strcspn(text, "\r\n");
  return (Idea){SAY(": %.*s", title_length, text), SAY("%s", text + title_length)};
}

static void AppendTimeBar(GString *out, const char *kind, const char *label, double seconds,
                          double longest) {
  if (!isnan(seconds))
    FILL_SLOTS(out, bar_html, {"kind", kind}, {"label", label}, {"time", SECONDS(seconds)},
               {"percent", SAY("%.2f", 100 * seconds / longest)});
}

// The time before, the least that the prediction allows, and the time after.
static const char *BarsHtml(Page *page, const Step *step) {
  GString *out = NewPiece(page);
  if (step->previous == NULL || !IsMeasured(step))
    return out->str;
  double before = step->previous->timing->time.median;
  double after = step->timing->time.median;
  double longest = MAX(before, after);
  AppendTimeBar(out, "timed", step->previous->name, before, longest);
  AppendTimeBar(out, "predicted", "at the ceiling", before / step->prediction.ceiling.median,
                longest);
  AppendTimeBar(out, "timed", step->name, after, longest);
  return out->str;
}

static void AppendStep(GString *out, Page *page, const Step *step) {
  const Step *before =
      step->previous != NULL ? step->previous : FindStep(page->study, step->builds_on);
  Idea idea = ReadIdea(step);
  FILL_SLOTS(out, step_html, {"number", NumberOf(page->study, step)}, {"name", step->name},
             {"before", before->name}, {"profile", StateProfile(before)},
             {"leaders", LeadersHtml(page, before->totals)}, {"title", idea.title},
             {"idea", idea.html}, {"prediction", StatePrediction(step)},
             {"fixed", TableHtml(page, NewFixedTable(step))},
             {"result", StateResult(page->study, step)}, {"bars", BarsHtml(page, step)},
             {"explanation", step->prediction.explanation});
}

const char *StepsHtml(Page *page) {
  const Study *study = page->study;
  const Step *baseline = Baseline(study);
  GString *out = NewPiece(page);
  Idea idea = ReadIdea(baseline);
  FILL_SLOTS(out, start_html, {"name", baseline->name}, {"title", idea.title}, {"idea", idea.html},
             {"result", StateResult(study, baseline)});
  FOR_EACH (Step, step, study->steps)
    if (step != baseline)
      AppendStep(out, page, step);

  const Step *last = baseline + study->steps->len - 1;
  FILL_SLOTS(out, end_html, {"name", last->name}, {"profile", StateProfile(last)},
             {"leaders", LeadersHtml(page, last->totals)});
  return out->str;
}

const char *StepLinksHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps)
    AppendHtml(out, "<li><a href=\"#step-%s\">%s</a>%s</li>\n", NumberOf(page->study, step),
               step->name, ReadIdea(step).title);
  return out->str;
}
