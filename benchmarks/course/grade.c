#include "benchmarks/course/grade.h"

#include "profiles/support/arrays.h"
#include "profiles/support/files.h"

enum { MOST_COURSE_FILE_BYTES = 1 << 20 };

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
