#include "benchmarks/course/grade.h"

#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"

static void ClearCheck(void *check) {
  g_free(((Check *)check)->message);
}

Grade *NewGrade(const Lab *lab) {
  Grade *grade = g_new0(Grade, 1);
  *grade = (Grade){.lab = lab, .checks = NEW_GARRAY(Check)};
  g_array_set_clear_func(grade->checks, ClearCheck);
  return grade;
}

void FreeGrade(Grade *grade) {
  g_array_unref(grade->checks);
  g_free(grade->seed);
  g_free(grade);
}

Check *AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict,
                const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Check check = {name, points, verdict == CHECK_PASSED ? points : 0, verdict,
                 .message = g_strchomp(g_strdup_vprintf(format, arguments))};
  va_end(arguments);
  g_array_append_val(grade->checks, check);
  return &g_array_index(grade->checks, Check, grade->checks->len - 1);
}

void Withhold(Grade *grade, const char *name, const char *reason) {
  g_array_set_size(grade->checks, 0);
  AddCheck(grade, name, FULL_SCORE, CHECK_FAILED, "%s", reason);
  grade->is_withheld = true;
}

bool AcceptSeed(Grade *grade, const char *named, const char *required) {
  grade->seed = g_strdup(named);
  if (required == NULL || IsLoginOf(named, required))
    return true;
  g_autofree char *reason =
      g_strdup_printf("This file is for the seed '%s', and yours is '%s'.", named, required);
  Withhold(grade, "seed", reason);
  return false;
}

uint32_t ScoreOf(const Grade *grade) {
  uint32_t score = 0;
  FOR_EACH (Check, check, grade->checks)
    score += check->earned;
  return score;
}

const Check *FirstFailure(const Grade *grade) {
  FOR_EACH (Check, check, grade->checks)
    if (check->verdict == CHECK_FAILED)
      return check;
  return NULL;
}
