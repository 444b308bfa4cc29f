#include "benchmarks/course/present.h"

#include <math.h>
#include <string.h>

#include "profiles/analysis/profile.h"
#include "profiles/report/csv.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"
#include "profiles/support/text.h"

enum { MESSAGE_INDENT = 6 };

// Gradescope shows the summary to the student, so there it must not tell of a secret check.
static char *Summarise(const Grade *grade, bool keeps_secrets) {
  if (grade->is_withheld)
    return g_strdup_printf("FAIL: the lab '%s' gets no score.", grade->lab->name);
  uint32_t score = 0;
  uint32_t later = 0;
  bool passes = true;
  FOR_EACH (Check, check, grade->checks) {
    bool is_later = check->verdict == CHECK_DEFERRED || (check->is_secret && keeps_secrets);
    later += is_later ? check->points : 0;
    score += is_later ? 0 : check->earned;
    passes &= is_later || check->verdict == CHECK_PASSED;
  }
  return g_strdup_printf("%s: the lab '%s' scores %u of %u%s.", passes ? "PASS" : "FAIL",
                         grade->lab->name, score, FULL_SCORE - later,
                         later > 0 ? ", and the rest is marked after the deadline" : "");
}

void AppendGradeText(GString *out, const Grade *grade) {
  static const char *const marks[] = {[CHECK_PASSED] = "ok  ",
                                      [CHECK_FAILED] = "FAIL",
                                      [CHECK_SKIPPED] = "-   ",
                                      [CHECK_DEFERRED] = "?   "};
  static const char *const styles[] = {[CHECK_PASSED] = STYLE_BLUE,
                                       [CHECK_FAILED] = STYLE_YELLOW,
                                       [CHECK_SKIPPED] = STYLE_FAINT,
                                       [CHECK_DEFERRED] = STYLE_FAINT};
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
  g_autofree char *summary = Summarise(grade, false);
  g_string_append_c(out, '\n');
  AppendStyled(out, summary, STYLE_BOLD, WantsColour());
  g_string_append_c(out, '\n');
}

// The formats are named so that Gradescope never takes a compiler's message for markup. It hides
// the total from a student for as long as it hides any test.
void AppendGradeJson(GString *out, const Grade *grade) {
  json_t *tests = json_array();
  FOR_EACH (Check, check, grade->checks)
    json_array_append_new(tests, json_pack("{ss so* si ss so ss*}", "name", check->name, "score",
                                           grade->is_withheld ? NULL : json_integer(check->earned),
                                           "max_score", (int)check->points, "status",
                                           check->verdict == CHECK_PASSED ? "passed" : "failed",
                                           "output", JsonText(check->message), "visibility",
                                           check->is_secret ? "after_published" : NULL));
  json_t *leaderboard = json_array();
  if (grade->instructions > 0)
    json_array_append_new(
        leaderboard, json_pack("{ss sf ss}", "name", "Million instructions", "value",
                               round((double)grade->instructions / 1e4) / 100, "order", "asc"));
  g_autofree char *summary = Summarise(grade, true);
  AppendJsonFile(out, json_pack("{so* so ss ss so so}", "score",
                                grade->is_withheld ? NULL : json_integer(ScoreOf(grade)), "output",
                                JsonText(summary), "output_format", "text", "test_output_format",
                                "text", "tests", tests, "leaderboard", leaderboard));
}

void AppendGradeCsv(GString *out, const char *student, const char *path, const Grade *grade) {
  const Check *failure = FirstFailure(grade);
  g_autofree char *reason = ShortenText(failure ? failure->message : "", MOST_REASON_COLUMNS);
  AppendCsvText(out, student);
  AppendCsvText(out, path);
  AppendCsvText(out, grade->lab->name);
  AppendCsvText(out, grade->seed);
  AppendCsvCount(out, grade->is_withheld ? UNKNOWN_COUNT : ScoreOf(grade));
  AppendCsvText(out, grade->is_withheld ? NULL : failure ? "fail" : "pass");
  AppendCsvCount(out, grade->instructions > 0 ? grade->instructions : UNKNOWN_COUNT);
  AppendCsvText(out, failure ? failure->name : NULL);
  AppendCsvText(out, reason);
  g_string_append_c(out, '\n');
}
