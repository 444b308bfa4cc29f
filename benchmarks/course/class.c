// A process can run only one job at a time, so each core gets a process. They share a list of
// results, and each takes the next student that nobody has taken.
#include "benchmarks/course/class.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "benchmarks/course/present.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"
#include "profiles/support/text.h"

enum { TEXT_BYTES = 8192 };

typedef struct {
  enum { UNTRIED, SCORED, WITHHELD, BROKEN } state;
  int score;
  char row[TEXT_BYTES];
  char reason[TEXT_BYTES]; // for less than full marks
} Result;

typedef struct {
  atomic_uint next;
  Result results[];
} Shared;

typedef struct {
  Grader *grader;
  const GArray *students;
  bool has_own_seeds;
  const Gradebook *book; // or NULL
  Shared *shared;
} Class;

static void GradeInto(const Class *class, Student student, Result *result) {
  const GradebookRow *row = class->book != NULL ? FindRow(class->book, &student) : NULL;
  if (class->has_own_seeds)
    class->grader->seed = row != NULL ? row->login : student.name;
  if (class->book != NULL && row == NULL)
    student.fault = "The gradebook has no one row for this student.";
  else if (class->has_own_seeds && class->grader->seed == NULL)
    student.fault = "The gradebook has no login or email address to take the seed from.";

  g_autoptr(GError) error = NULL;
  g_autoptr(Grade) grade = GradeStudent(class->grader, &student, &error);
  if (grade == NULL) {
    g_strlcpy(result->reason, error->message, TEXT_BYTES);
    result->state = BROKEN;
    atomic_store(&class->shared->next, class->students->len);
    return;
  }
  g_autoptr(GString) text = g_string_new(NULL);
  AppendGradeCsv(text, student.name, student.path, grade);
  g_strlcpy(result->row, text->str, TEXT_BYTES);
  g_strlcpy(result->reason, FirstFailure(grade) ? FirstFailure(grade)->message : "", TEXT_BYTES);
  result->score = (int)ScoreOf(grade);
  result->state = grade->is_withheld ? WITHHELD : SCORED;
}

static bool RunWorkers(const Class *class, GError **error) {
  cpu_set_t cores;
  int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  for (guint worker = 0; worker < MIN((guint)count, class->students->len); worker++) {
    if (fork() != 0)
      continue;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (guint at; (at = atomic_fetch_add(&class->shared->next, 1)) < class->students->len;)
      GradeInto(class, g_array_index(class->students, Student, at), &class->shared->results[at]);
    exit(EXIT_SUCCESS);
  }
  while (wait(NULL) > 0 || errno == EINTR)
    continue;
  ClearProgress();
  bool is_whole = true;
  for (guint at = 0; at < class->students->len; at++) {
    if (class->shared->results[at].state == BROKEN)
      return SetError(error, "%s", class->shared->results[at].reason);
    is_whole &= class->shared->results[at].state != UNTRIED;
  }
  return is_whole || SetError(error, "a process of the grader was killed, or could not start");
}

static bool PrintResults(const Class *class, GError **error) {
  g_autoptr(GString) out = g_string_new(class->book != NULL ? "" : GRADE_CSV_HEADER);
  guint withheld = 0;
  for (guint at = 0; at < class->students->len; at++) {
    const Student *student = &g_array_index(class->students, Student, at);
    const Result *result = &class->shared->results[at];
    g_autofree char *reason = ShortenText(result->reason, MOST_REASON_COLUMNS);
    if (class->book == NULL)
      g_string_append(out, result->row);
    if (result->state == WITHHELD)
      g_printerr("%s: no score. %s\n", student->name, reason);
    else if (class->book != NULL && *reason != '\0')
      g_printerr("%s: %d. %s\n", student->name, result->score, reason);
    if (result->state == SCORED && class->book != NULL)
      SetScore(class->book, student, result->score);
    withheld += result->state == WITHHELD;
  }
  if (class->book != NULL)
    AppendGradebook(out, class->book);
  return WriteOutput(NULL, out->str, out->len, error) &&
         (withheld == 0 || SetError(error, "%u of %u got no score; the others are graded", withheld,
                                    class->students->len));
}

bool GradeClass(Grader *grader, const GArray *students, bool has_own_seeds, Gradebook *book,
                GError **error) {
  for (guint at = 0; book != NULL && at < students->len; at++) {
    const Student *student = &g_array_index(students, Student, at);
    GradebookRow *row = FindRow(book, student);
    if (row != NULL && row->student != NULL)
      return SetError(error, "'%s' and '%s' are one student in the gradebook; remove one",
                      row->student->name, student->name);
    if (row != NULL)
      row->student = student;
  }
  size_t size = sizeof(Shared) + students->len * sizeof(Result);
  Class class = {grader, students, has_own_seeds, book,
                 mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
  if (class.shared == MAP_FAILED)
    return SetError(error, "cannot share memory: %s", g_strerror(errno));
  bool is_graded = RunWorkers(&class, error) && PrintResults(&class, error);
  munmap(class.shared, size);
  return is_graded;
}
