// The parts of the page that explain ideas: the three indexes, two of them as rivals, and each
// step.
//
// An idea gives its lab's answer away. So it is no part of this program, but a file beside it that
// a handout leaves out, and the page does without what it cannot find.
#include "benchmarks/study/page_steps.h"

#include <math.h>

#include "benchmarks/study/markup.h"
#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/files.h"

EMBED_FILE(step_html, "benchmarks/study/page/step.html");

// NULL if there is no such file.
static const char *ReadIdeaFile(const char *name) {
  char *text;
  const char *path = Keep(InstalledPath(SAY("share/atpos/ideas/%s", name)));
  return g_file_get_contents(path, &text, NULL, NULL) ? Keep(text) : NULL;
}

typedef struct {
  const char *title; // a few words, as text, with a colon in front; or empty
  const char *html;
} Idea;

// A file's first line is its title. A back end without a file is told by its description.
static Idea ReadIdea(const char *name, const char *description) {
  const char *text = ReadIdeaFile(SAY("%s.html", name));
  if (text == NULL)
    return (Idea){"", HTML("<p>{{description}}</p>", {"description", description})};
  int title_length = (int)strcspn(text, "\r\n");
  return (Idea){SAY(": %.*s", title_length, text), text + title_length};
}

// What each question costs the C code, to stand beside its model.
static const char *RealWorkHtml(const Study *study, const char *name) {
  static const char *const operations[QUESTION_COUNT] = {"find", "position", "cut"};
  const Step *step = FindStep(study, name);
  g_autoptr(GString) out = g_string_new(NULL);
  for (Question question = 0; step != NULL && question < QUESTION_COUNT; question++) {
    double seconds = TimeQuestion(step, question);
    if (!isnan(step->work[question].reads))
      AppendHtml(out, "<p class=\"real %s\">A real call: <b>%s reads%s</b></p>\n",
                 operations[question], FormatMean(step->work[question].reads),
                 isnan(seconds) ? "" : SAY(", %s", SECONDS(seconds)));
  }
  return g_intern_string(out->str);
}

const char *IndexesHtml(const Study *study) {
  const char *html = ReadIdeaFile("indexes/section.html");
  if (html == NULL)
    return "";
  return HTML(html, {"list", ReadIdea("naive", "").html}, {"hash", ReadIdea("hash", "").html},
              {"tree", ReadIdea("tree", "").html}, {"list_work", RealWorkHtml(study, "naive")},
              {"hash_work", RealWorkHtml(study, "hash")},
              {"tree_work", RealWorkHtml(study, "tree")},
              {"counted_scale", SAY("%g", study->counted_scale)},
              {"style", ReadIdeaFile("indexes/playground.css")},
              {"models", ReadIdeaFile("indexes/models.js")},
              {"playground", ReadIdeaFile("indexes/playground.js")});
}

const char *RivalsHtml(const Study *study) {
  const char *html = ReadIdeaFile("indexes/rivals.html");
  const Step *hash = FindStep(study, "hash");
  const Step *tree = FindStep(study, "tree");
  if (html == NULL || hash == NULL || tree == NULL || !IsMeasured(hash) || !IsMeasured(tree))
    return "";
  g_autoptr(GPtrArray) featured = ListFeatured(study);
  bool is_counted = !isnan(hash->work[QUESTION_LOOKUP].reads + tree->work[QUESTION_LOOKUP].reads);
  Gain gain = CompareLinkers(study, tree->linker, hash->linker);
  return HTML(html, {"verdict", ClaimInWords(gain, "the interval tree")},
              {"times", TableHtml(NewRivalTable(hash, tree))},
              {"work", TableHtml(NewWorkTable(featured))},
              {"hash_instructions", FormatMean(hash->work[QUESTION_LOOKUP].instructions)},
              {"tree_instructions", FormatMean(tree->work[QUESTION_LOOKUP].instructions)},
              {"hash_guesses", FormatMean(hash->work[QUESTION_LOOKUP].wrong_branches)},
              {"tree_guesses", FormatMean(tree->work[QUESTION_LOOKUP].wrong_branches)},
              {"without_counts", is_counted ? "" : "hidden"},
              {"counted_scale", SAY("%g", study->counted_scale)});
}

// The style sheet draws the bar.
static const char *GainHtml(const char *kind, Estimate gain, const char *text) {
  if (isnan(gain.median))
    return "";
  return HTML(
      "<div class=\"{{kind}}\" style=\"--gain:{{gain}}\">{{kind}} <b>{{text}}</b>{{range}}</div>",
      {"kind", kind}, {"gain", SAY("%.4g", fmin(gain.median, G_MAXFLOAT))}, {"text", text},
      {"range", isnan(gain.low) ? "" : SAY(" (%s)", StateRange(gain.low, gain.high))});
}

static const char *StepHtml(const Study *study, const Step *step) {
  const Step *before = step->previous != NULL ? step->previous : FindStep(study, step->builds_on);
  Plan plan = study->request->plan;
  Idea idea = ReadIdea(step->idea, step->description);
  Estimate ceiling = step->prediction.ceiling;
  Estimate gain = {step->gain.ratio, step->gain.low, step->gain.high};
  double longest = fmax(gain.median, isinf(ceiling.median) ? 1 : ceiling.median);
  const char *aim =
      isnan(ceiling.median)
          ? "This step has no ceiling: no earlier profile shows functions that it sets out to fix."
          : SAY("This step sets out to fix %s. With their callees they have %s of %s's time.",
                Keep(g_strjoinv(", ", step->fixed_functions)), SHARE(step->prediction.share),
                before->name);
  return HTML(step_html, {"number", SAY("%td", step - Baseline(study))}, {"name", step->name},
              {"before", before->name}, {"title", idea.title}, {"idea", idea.html},
              {"leaders", TableHtml(NewLeaderTable(before->totals))}, {"aim", aim},
              {"time_before", Unbroken(Keep(FormatTiming(before->timing, plan)))},
              {"time", Unbroken(Keep(FormatTiming(step->timing, plan)))},
              {"longest", SAY("%.4g", fmax(1, longest))},
              {"ceiling", GainHtml("ceiling", ceiling, GAIN(ceiling.median))},
              {"measured", GainHtml("measured", gain, ClaimAsFigure(step->gain))},
              {"explanation", Unbroken(step->prediction.explanation)});
}

const char *StepsHtml(const Study *study) {
  Idea start = ReadIdea(Baseline(study)->idea, Baseline(study)->description);
  g_autoptr(GString) out = g_string_new(NULL);
  FILL_SLOTS(out,
             "<section class=\"step\"><h3>The start, {{name}}{{title}}</h3>{{{idea}}}</section>",
             {"name", Baseline(study)->name}, {"title", start.title}, {"idea", start.html});
  FOR_EACH (Step, step, study->steps)
    if (step != Baseline(study))
      g_string_append(out, StepHtml(study, step));
  return g_intern_string(out->str);
}
