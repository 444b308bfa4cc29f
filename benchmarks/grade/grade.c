#include "benchmarks/grade/grade.h"

#include "benchmarks/grade/quiz.h"
#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/files.h"

// docs/teaching.md gives the room that these bars leave on each side.
static const Lab all_labs[] = {
    {"read", "1-read", .ask = AskAboutProfile},
    {"stopwatch", "2-stopwatch", .ask = AskAboutStopwatch},
    {"callers", "3-callers", .ask = AskAboutCallers},
    {"cursor", "4-cursor",
     .bar = {.least_gain = 2.5,
             .must_sweep = true,
             .advice = "Each lookup should start where the last one in the same list ended."}},
    {"hash", "5-hash",
     .bar = {.least_gain = 3,
             .most_exponent = 1.3,
             .must_sweep = true,
             .advice = "A cut should change no key, and a lookup should meet few collisions."}},
    {"tree", "6-tree",
     .bar = {.least_gain = 3,
             .most_exponent = 1.3,
             .must_sweep = true,
             .advice = "No insert, lookup, cut or join should visit more than O(log n) nodes."}},
    {"open", "7-open",
     .bar = {.least_gain = 30,
             .most_exponent = 1.3,
             .advice = "The cheapest question is one that the linker never asks."}},
};

const Lab *ChooseLab(const char *name) {
  return CHOOSE_ROW("lab", name, all_labs);
}

char *CoursePath(const char *relative) {
  g_autofree char *path = g_build_filename("share/atpos/course", relative, NULL);
  return InstalledPath(path);
}

Grade *NewGrade(const Lab *lab) {
  Grade *grade = g_new0(Grade, 1);
  *grade = (Grade){.lab = lab, .checks = NEW_ARRAY(Check)};
  return grade;
}

void FreeGrade(Grade *grade) {
  FOR_EACH (Check, check, grade->checks)
    g_free(check->message);
  g_array_unref(grade->checks);
  g_free(grade->seed);
  g_free(grade);
}

void AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict, const char *format,
              ...) {
  va_list arguments;
  va_start(arguments, format);
  Check check = {name, points, verdict, g_strchomp(g_strdup_vprintf(format, arguments))};
  va_end(arguments);
  g_array_append_val(grade->checks, check);
}

uint32_t ScoreOf(const Grade *grade) {
  uint32_t score = 0;
  FOR_EACH (Check, check, grade->checks)
    score += check->verdict == CHECK_PASSED ? check->points : 0;
  return score;
}

const Check *FirstFailure(const Grade *grade) {
  FOR_EACH (Check, check, grade->checks)
    if (check->verdict != CHECK_PASSED)
      return check;
  return NULL;
}
