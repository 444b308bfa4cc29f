#include "benchmarks/course/grader.h"

#include "benchmarks/course/checks.h"
#include "benchmarks/course/mystery.h"
#include "benchmarks/course/quiz.h"
#include "benchmarks/course/texts.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

#define DEFAULT_SEED "2008"

static bool StartBaseline(Grader *grader, GError **error) {
  g_autofree char *valgrind = g_find_program_in_path("valgrind");
  if (valgrind == NULL)
    return SetError(error, "valgrind, which does the counting, is not installed");
  ShowProgress("building the starter");
  return BuildBaseline(grader->lab, &grader->baseline, error);
}

// A mystery that has lost its seed is known by meeting that seed's bar, and by nothing less.
static bool GradeCode(Grader *grader, const Student *student, Grade *grade, GError **error) {
  const char *seed = grader->seed != NULL ? grader->seed : DEFAULT_SEED;
  bool is_mystery = grader->lab->is_mystery;
  g_autofree char *named = is_mystery ? Capture(MYSTERY_SEED, student->work->str) : NULL;
  if (named == NULL)
    grade->seed = g_strndup(seed, is_mystery ? strcspn(seed, "@") : strlen(seed));
  else if (!AcceptSeed(grade, named, seed))
    return true;
  if (grader->baseline.build == NULL && !StartBaseline(grader, error))
    return false;
  if (is_mystery)
    g_hash_table_remove_all(grader->baseline.runs);

  Submission submission = {student->path, student->work, grader->seconds, grader->debug_program};
  if (!TryChecks(&grader->baseline, &submission, grade, error))
    return false;
  const Check *last = &g_array_index(grade->checks, Check, grade->checks->len - 1);
  if (is_mystery && named == NULL && !grade->is_withheld && last->verdict != CHECK_PASSED)
    Withhold(grade, "seed",
             "The file does not say whose mystery it is. Put back the first line that it had.");
  return true;
}

Grade *GradeStudent(Grader *grader, const Student *student, GError **error) {
  g_autoptr(Grade) grade = NewGrade(grader->lab);
  bool is_graded = true;
  if (student->fault != NULL)
    Withhold(grade, "file", student->fault);
  else if (grader->lab->ask != NULL)
    is_graded = GradeAnswers(student->work, grader->seed, grade, error);
  else
    is_graded = GradeCode(grader, student, grade, error);
  ClearProgress();
  return is_graded ? g_steal_pointer(&grade) : NULL;
}
