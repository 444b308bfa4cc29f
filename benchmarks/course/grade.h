// What grading a submission gives.
#ifndef BENCHMARKS_COURSE_GRADE_H
#define BENCHMARKS_COURSE_GRADE_H

#include "benchmarks/course/lab.h"

// A check is deferred where only the instructor's grader can mark it.
typedef enum { CHECK_PASSED, CHECK_FAILED, CHECK_SKIPPED, CHECK_DEFERRED } Verdict;

typedef struct {
  const char *name;
  uint32_t points;
  uint32_t earned;
  Verdict verdict;
  char *message;  // a summary, and perhaps more lines; it may quote the submission
  double figure;  // that was set against a bar; or 0
  bool is_secret; // the student may not see it before the deadline
} Check;

typedef struct {
  const Lab *lab;
  char *seed;            // or NULL, if an answers file names none
  GArray *checks;        // Check
  uint64_t instructions; // of the check 'cost', for the leaderboard; or 0
  bool is_withheld;      // it is in doubt whose work this is, or which file; so there is no score
} Grade;

Grade *NewGrade(const Lab *lab);
void FreeGrade(Grade *grade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grade, FreeGrade)

// The check earns all of its points or none. It stays where it is until the next is added.
Check *AddCheck(Grade *grade, const char *name, uint32_t points, Verdict verdict,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

// Makes that reason the only check, and withholds the score.
void Withhold(Grade *grade, const char *name, const char *reason);

// Gives the grade the seed that its file names, if that is the student's, and else withholds it.
// `required` may be NULL for any seed, or an email address, whose first part will do.
bool AcceptSeed(Grade *grade, const char *named, const char *required);

// Out of FULL_SCORE.
uint32_t ScoreOf(const Grade *grade);

// NULL if the submission passes.
const Check *FirstFailure(const Grade *grade);

#endif
