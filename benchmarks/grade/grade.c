#include "benchmarks/grade/grade.h"

#include "benchmarks/grade/bars.h"
#include "benchmarks/grade/quiz.h"
#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/files.h"

enum { MOST_COURSE_FILE_BYTES = 1 << 20 };

// A step is {name, check, points, from, bar}. docs/teaching.md gives the room that the bars leave.
static const Lab all_labs[] = {
    {"read", .ask = AskAboutProfile},
    {"stopwatch", .ask = AskAboutStopwatch},
    {"callers", .ask = AskAboutCallers},
    {"lookups", .old_name = "cursor",
     .steps = {{"cost", CheckCost, 80, 1.05, 2.5}, {"growth", CheckGrowth, 0, 0, 0}}},
    {"growth", .ask = AskAboutGrowth},
    {"mystery", .is_mystery = true,
     .steps = {{"repair", FindMysteryBar, 0, 0, 0}, {"cost", CheckMysteryCost, 80, 0, 0}}},
    {"cuts", .old_name = "hash",
     .steps = {{"cost", CheckCost, 40, 0.15, 3}, {"growth", CheckGrowth, 40, 1.7, 1.3}}},
    {"windows", .old_name = "tree",
     .steps = {{"cost", CheckCost, 30, 2, 3},
               {"growth", CheckGrowth, 20, 1.7, 1.3},
               {"windows", CheckWindows, 30, 6, 2}}},
    {"cache", .starter = "windows",
     .steps = {{"cost", CheckCost, 0, 2, 3},
               {"windows", CheckWindows, 0, 6, 2},
               {"misses", CheckMisses, 80, 600, 450}}},
    {"open", .allows_any_schedule = true,
     .steps = {{"cost", CheckCost, 30, 13, 30},
               {"growth", CheckGrowth, 10, 1.7, 1.3},
               {"back_end", CheckOwnCost, 40, 100, 170}}},
};

Lab ChooseLab(const char *name) {
  const char *folder = name;
  for (const Lab *lab = all_labs; lab < all_labs + G_N_ELEMENTS(all_labs); lab++)
    if (g_strcmp0(lab->old_name, name) == 0)
      folder = lab->name;
  Lab lab = *(const Lab *)CHOOSE_ROW("lab", folder, all_labs);
  lab.name = name;
  lab.folder = folder;
  return lab;
}

bool IsPersonal(const Lab *lab) {
  return lab->ask != NULL || lab->is_mystery;
}

char *CoursePath(const char *relative) {
  g_autofree char *path = g_build_filename("share/atpos/course", relative, NULL);
  return InstalledPath(path);
}

GString *ReadCourseFile(const char *relative, GError **error) {
  g_autofree char *path = CoursePath(relative);
  return ReadInput(path, MOST_COURSE_FILE_BYTES, error);
}

Grade *NewGrade(const Lab *lab) {
  Grade *grade = g_new0(Grade, 1);
  *grade = (Grade){.lab = lab, .checks = NEW_GARRAY(Check)};
  return grade;
}

void FreeGrade(Grade *grade) {
  FOR_EACH (Check, check, grade->checks)
    g_free(check->message);
  g_array_unref(grade->checks);
  g_free(grade->seed);
  g_free(grade);
}

Check *AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict,
                const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Check check = {name, points, verdict == CHECK_PASSED ? points : 0, verdict,
                 g_strchomp(g_strdup_vprintf(format, arguments))};
  va_end(arguments);
  g_array_append_val(grade->checks, check);
  return &g_array_index(grade->checks, Check, grade->checks->len - 1);
}

uint32_t ScoreOf(const Grade *grade) {
  uint32_t score = 0;
  FOR_EACH (Check, check, grade->checks)
    score += check->earned;
  return score;
}

const Check *FirstFailure(const Grade *grade) {
  FOR_EACH (Check, check, grade->checks)
    if (check->verdict != CHECK_PASSED)
      return check;
  return NULL;
}
