// The labs, and what grading a submission gives.
#ifndef BENCHMARKS_COURSE_GRADE_H
#define BENCHMARKS_COURSE_GRADE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { FULL_SCORE = 100, MOST_STEPS = 3 };

typedef struct Quiz Quiz;
typedef struct Grading Grading;

// One check of a back end. If it measures a figure, that earns nothing at `from`, which lies just
// beyond the lab's starter, and all the points at `bar`.
typedef struct {
  const char *name;
  bool (*passes)(Grading *grading);
  uint32_t points;
  double from;
  double bar; // 0 if the figure is only reported
} Step;

// A lab has either `ask`, and takes an answers file, or `steps`, and takes a back end.
typedef struct {
  const char *name;
  const char *folder;   // in docs/labs/
  const char *old_name; // which is accepted too
  bool (*ask)(Quiz *quiz, GError **error);
  Step steps[MOST_STEPS + 1]; // that follow build, contract and output, up to one with no name
  const char *starter;        // the folder of its start.c, if that is not its own
  bool allows_any_schedule;
  bool is_mystery;
} Lab;

// Whether each student works on something else, so that nothing can be done without a seed.
bool IsPersonal(const Lab *lab);

// The grader's copy of a file of the source tree. The caller frees the path.
char *CoursePath(const char *relative);
GString *ReadCourseFile(const char *relative, GError **error);

typedef enum { CHECK_PASSED, CHECK_FAILED, CHECK_SKIPPED } Verdict;

typedef struct {
  const char *name;
  uint32_t points;
  uint32_t earned;
  Verdict verdict;
  char *message; // a summary, and perhaps more lines; it may quote the submission
} Check;

typedef struct {
  const Lab *lab;
  char *seed;            // or NULL, if an answers file names none
  GArray *checks;        // Check
  uint64_t instructions; // of a correct link, for the leaderboard; or 0
  bool is_unreadable;
} Grade;

Grade *NewGrade(const Lab *lab);
void FreeGrade(Grade *grade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grade, FreeGrade)

// The check earns all of its points or none. It stays where it is until the next is added.
Check *AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

// Out of FULL_SCORE.
uint32_t ScoreOf(const Grade *grade);

// NULL if the submission passes.
const Check *FirstFailure(const Grade *grade);

#endif
