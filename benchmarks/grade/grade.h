// The labs, and what grading a submission gives.
#ifndef BENCHMARKS_GRADE_GRADE_H
#define BENCHMARKS_GRADE_GRADE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { FULL_SCORE = 100 };

typedef struct Quiz Quiz;

// What a back end has to reach. Both figures are ratios of instruction counts within one grading,
// so they hold for any compiler and need no solution to compare with.
typedef struct {
  double least_gain;    // over naive
  double most_exponent; // of the growth with the program's size; 0 if that is only reported
  bool must_sweep;
  const char *advice; // for a back end that is right but too slow
} Bar;

// A lab has either `ask`, and takes an answers file, or `bar`, and takes a back end.
typedef struct {
  const char *name;
  const char *folder; // in docs/labs/
  bool (*ask)(Quiz *quiz, GError **error);
  Bar bar;
} Lab;

// For any other name, lists the labs and exits 2.
const Lab *ChooseLab(const char *name);

// The grader's copy of a file of the source tree. The caller frees the path.
char *CoursePath(const char *relative);

typedef enum { CHECK_PASSED, CHECK_FAILED, CHECK_SKIPPED } Verdict;

typedef struct {
  const char *name;
  uint32_t points;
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

void AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict, const char *format,
              ...) G_GNUC_PRINTF(5, 6);

// Out of FULL_SCORE.
uint32_t ScoreOf(const Grade *grade);

// NULL if the submission passes.
const Check *FirstFailure(const Grade *grade);

#endif
