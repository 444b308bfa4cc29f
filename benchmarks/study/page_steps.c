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
  const char *afterword; // HTML on why the gain passes its ceiling, in case it does; or NULL
} Idea;

// A file's first line is its title, and its afterword follows an <hr>. A back end without a file is
// told by its description.
static Idea ReadIdea(const char *name, const char *description) {
  const char *text = ReadIdeaFile(SAY("%s.html", name));
  if (text == NULL)
    return (Idea){"", HTML("<p>{{description}}</p>", {"description", description}), ""};
  int title_length = (int)strcspn(text, "\r\n");
  g_auto(GStrv) parts = g_strsplit(SAY("%s\n", text + title_length), "<hr>", 2);
  return (Idea){SAY(": %.*s", title_length, text), g_intern_string(parts[0]),
                g_intern_string(parts[1])};
}

// What each question costs the C code, to stand beside its model.
static const char *RealWorkHtml(const Study *study, const char *name) {
  static const char *const classes[QUESTION_COUNT] = {"find", "position", "cut"};
  const Step *step = FindStep(study, name);
  g_autoptr(GString) out = g_string_new(NULL);
  for (Question question = 0; step != NULL && question < QUESTION_COUNT; question++) {
    Cost cost = CostOfOneCall(step, question);
    if (!isnan(step->work[question].reads))
      AppendHtml(out, "<p class=\"real %s\">A real call: <b>%s reads%s</b></p>\n",
                 classes[question], FormatMean(step->work[question].reads),
                 isnan(cost.seconds.high) ? "" : SAY(", %s", StateCost(cost)));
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

static const char *TimeIn(const Step *step, size_t operation) {
  return Unbroken(StateCost(CostOf(step, operation)));
}

// Only where the samples and the timings both bear it out.
const char *CursorHtml(const Study *study) {
  const char *html = ReadIdeaFile("indexes/cursor.html");
  const Step *cursor = FindStep(study, "cursor");
  const Step *hash = FindStep(study, "hash");
  if (html == NULL || cursor == NULL || hash == NULL)
    return "";
  Cost quick = CostOf(cursor, QUESTION_LOOKUP);
  Cost slow = CostOf(hash, QUESTION_LOOKUP);
  Gain gain = CompareLinkers(study, cursor->linker, hash->linker);
  if (!IsCheaper(quick, slow) || !IsFaster(gain))
    return "";
  double factor =
      slow.seconds.median / (quick.is_rough ? quick.seconds.high : quick.seconds.median);
  double upkeep = CostOf(cursor, QUESTION_CUT).seconds.median +
                  CostOf(cursor, OPERATION_JOIN).seconds.median +
                  CostOf(cursor, OPERATION_NAME).seconds.median;
  return HTML(html, {"factor", SAY("%s %.2g", quick.is_rough ? "over" : "about", factor)},
              {"cursor_lookups", TimeIn(cursor, QUESTION_LOOKUP)},
              {"hash_lookups", TimeIn(hash, QUESTION_LOOKUP)},
              {"verdict", ClaimInWords(gain, "cursor")},
              {"upkeep", SHARE(upkeep / cursor->timing->time.median)});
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
              {"hash_cuts", TimeIn(hash, QUESTION_CUT)}, {"tree_cuts", TimeIn(tree, QUESTION_CUT)},
              {"hash_insertions", TimeIn(hash, OPERATION_INSERTION)},
              {"tree_insertions", TimeIn(tree, OPERATION_INSERTION)},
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

static const char *ExplainResult(const Step *step) {
  if (*step->prediction.explanation == '\0' && step->gain.low <= step->prediction.ceiling.high &&
      step->gain.ratio > step->prediction.ceiling.median)
    return "The gain is above the ceiling, but their ranges overlap, so that may be noise.";
  return Unbroken(step->prediction.explanation);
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
          ? "This step has no ceiling: no earlier profile shows the functions that it sets out to "
            "fix."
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
              {"explanation", ExplainResult(step)},
              {"afterword", gain.median > ceiling.median ? idea.afterword : ""});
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
