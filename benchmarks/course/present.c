#include "benchmarks/course/present.h"

#include <math.h>
#include <string.h>

#include "profiles/analysis/profile.h"
#include "profiles/report/csv.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"
#include "profiles/support/text.h"

enum { MESSAGE_INDENT = 6, MOST_REASON_COLUMNS = 400 };

static char *Summarise(const Grade *grade) {
  return g_strdup_printf("%s: the lab '%s' scores %u of %d.", FirstFailure(grade) ? "FAIL" : "PASS",
                         grade->lab->name, ScoreOf(grade), FULL_SCORE);
}

void AppendGradeText(GString *out, const Grade *grade) {
  static const char *const marks[] = {
      [CHECK_PASSED] = "ok  ", [CHECK_FAILED] = "FAIL", [CHECK_SKIPPED] = "-   "};
  static const char *const styles[] = {
      [CHECK_PASSED] = STYLE_BLUE, [CHECK_FAILED] = STYLE_YELLOW, [CHECK_SKIPPED] = STYLE_FAINT};
  int width = 0;
  FOR_EACH (Check, check, grade->checks)
    width = MAX(width, (int)strlen(check->name));

  FOR_EACH (Check, check, grade->checks) {
    AppendStyled(out, marks[check->verdict], styles[check->verdict], WantsColour());
    g_string_append_printf(out, "  %-*s  ", width, check->name);
    g_auto(GStrv) lines = g_strsplit(check->message, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
      g_autofree char *printable = PrintableText(*line);
      AppendSpaces(out, line == lines ? 0 : MESSAGE_INDENT);
      g_string_append_printf(out, "%s\n", printable);
    }
  }
  g_autofree char *summary = Summarise(grade);
  g_string_append_c(out, '\n');
  AppendStyled(out, summary, STYLE_BOLD, WantsColour());
  g_string_append_c(out, '\n');
}

// The formats are named so that Gradescope never takes a compiler's message for markup.
void AppendGradeJson(GString *out, const Grade *grade) {
  json_t *tests = json_array();
  FOR_EACH (Check, check, grade->checks) {
    bool passed = check->verdict == CHECK_PASSED;
    json_array_append_new(tests, json_pack("{ss si si ss so}", "name", check->name, "score",
                                           (int)check->earned, "max_score", (int)check->points,
                                           "status", passed ? "passed" : "failed", "output",
                                           JsonText(check->message)));
  }
  json_t *leaderboard = json_array();
  if (grade->instructions > 0)
    json_array_append_new(
        leaderboard, json_pack("{ss sf ss}", "name", "Million instructions", "value",
                               round((double)grade->instructions / 1e4) / 100, "order", "asc"));
  g_autofree char *summary = Summarise(grade);
  AppendJsonFile(out, json_pack("{si ss ss ss so so}", "score", (int)ScoreOf(grade), "output",
                                summary, "output_format", "text", "test_output_format", "text",
                                "tests", tests, "leaderboard", leaderboard));
}

void AppendGradeCsv(GString *out, const char *student, const char *path, const Grade *grade) {
  const Check *failure = FirstFailure(grade);
  g_autofree char *reason = ShortenText(failure ? failure->message : "", MOST_REASON_COLUMNS);
  AppendCsvText(out, student);
  AppendCsvText(out, path);
  AppendCsvText(out, grade->lab->name);
  AppendCsvText(out, grade->seed);
  AppendCsvCount(out, ScoreOf(grade));
  AppendCsvText(out, failure ? "fail" : "pass");
  AppendCsvCount(out, grade->instructions > 0 ? grade->instructions : UNKNOWN_COUNT);
  AppendCsvText(out, failure ? failure->name : NULL);
  AppendCsvText(out, reason);
  g_string_append_c(out, '\n');
}
