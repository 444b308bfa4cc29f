#include "benchmarks/course/grader.h"

#include <string.h>

#include "benchmarks/course/back_end.h"
#include "benchmarks/course/present.h"
#include "benchmarks/course/quiz.h"
#include "benchmarks/workload/gen.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

enum { MOST_SUBMISSION_BYTES = 1 << 20 };

static Grade *Unreadable(const Lab *lab, const GError *fault) {
  Grade *grade = NewGrade(lab);
  grade->is_unreadable = true;
  AddCheck(grade, "file", FULL_SCORE, CHECK_FAILED, "%s", fault->message);
  return grade;
}

static bool GradeSource(Grader *grader, const char *path, const GString *source, Grade *grade,
                        GError **error) {
  grade->seed = g_strdup(grader->seed != NULL ? grader->seed : G_STRINGIFY(DEFAULT_SEED));
  Submission submission = {path, source, grader->seconds, grader->debug_program};
  return SeedBaseline(&grader->baseline, grade->seed, error) &&
         GradeBackEnd(&grader->baseline, &submission, grade, error);
}

Grade *GradeFile(Grader *grader, const char *path, GError **error) {
  g_autoptr(GError) fault = NULL;
  g_autoptr(GString) bytes = ReadInput(path, MOST_SUBMISSION_BYTES, &fault);
  if (bytes == NULL)
    return Unreadable(grader->lab, fault);
  g_autoptr(Grade) grade = NewGrade(grader->lab);
  bool graded = grader->lab->ask != NULL ? GradeAnswers(bytes, grader->seed, grade, error)
                                         : GradeSource(grader, path, bytes, grade, error);
  ClearProgress();
  return graded ? g_steal_pointer(&grade) : NULL;
}

static int CompareNames(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

// In order, and without the hidden files and __MACOSX that archives bring along.
static GPtrArray *ListFolder(const char *folder, GError **error) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
  if (entries == NULL)
    return NULL;
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(entries)) != NULL;)
    if (*name != '.' && !g_str_equal(name, "__MACOSX"))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, CompareNames);
  return paths;
}

// The entry itself or, in a student's folder, the one file of the lab's kind.
static char *FindSubmission(const Lab *lab, const char *entry, GError **error) {
  if (g_file_test(entry, G_FILE_TEST_IS_REGULAR))
    return g_strdup(entry);
  g_autoptr(GPtrArray) paths = ListFolder(entry, error);
  if (paths == NULL)
    return NULL;
  const char *suffix = lab->ask != NULL ? ".txt" : ".c";
  for (guint at = paths->len; at-- > 0;)
    if (!g_str_has_suffix(paths->pdata[at], suffix) ||
        !g_file_test(paths->pdata[at], G_FILE_TEST_IS_REGULAR))
      g_ptr_array_remove_index(paths, at);
  if (paths->len == 1)
    return g_strdup(paths->pdata[0]);
  SetError(error, "%s: holds %u %s files, and a submission is one", entry, paths->len, suffix);
  return NULL;
}

static char *NameStudent(const char *entry) {
  char *name = g_path_get_basename(entry);
  char *suffix = strrchr(name, '.');
  if (suffix != NULL && !g_file_test(entry, G_FILE_TEST_IS_DIR))
    *suffix = '\0';
  return name;
}

static bool GradeEntry(Grader *grader, const char *entry, GString *row, GError **error) {
  g_autofree char *student = NameStudent(entry);
  if (grader->has_own_seeds)
    grader->seed = g_intern_string(student);
  g_autoptr(GError) fault = NULL;
  g_autofree char *path = FindSubmission(grader->lab, entry, &fault);
  g_autoptr(Grade) grade =
      fault == NULL ? GradeFile(grader, path, error) : Unreadable(grader->lab, fault);
  if (grade != NULL)
    AppendGradeCsv(row, student, path, grade);
  return grade != NULL;
}

bool GradeFolder(Grader *grader, const char *folder, GError **error) {
  g_autoptr(GPtrArray) entries = ListFolder(folder, error);
  if (entries == NULL)
    return false;
  if (entries->len == 0)
    return SetError(error, "%s: holds no submissions", folder);
  for (guint at = 0; at < entries->len; at++) {
    g_autoptr(GString) row = g_string_new(at == 0 ? GRADE_CSV_HEADER : "");
    if (!GradeEntry(grader, entries->pdata[at], row, error) ||
        !WriteOutput(NULL, row->str, row->len, error))
      return false;
  }
  return true;
}
