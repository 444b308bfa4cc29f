// Questions drawn from a seed. One list of them gives both the file that a student
// fills in and the marking of it, so the two cannot disagree.
#ifndef BENCHMARKS_COURSE_QUIZ_H
#define BENCHMARKS_COURSE_QUIZ_H

#include "benchmarks/course/grade.h"
#include "profiles/analysis/profile.h"

#define PERCENT "%|percent"
#define TIMES "x|×|times"

// The answer is `word`, or else a number from `least` to `most`.
typedef struct {
  const char *key;
  uint32_t points;
  const char *word;
  double least;
  double most;
  bool is_whole;
  const char *units; // see ReadNumber
  const char *hint;  // for a wrong answer; it does not give the right one away
  const char *lack;  // set by Ask
} Question;

// The members of a Question that say what number is right.
#define EXACTLY(count) .least = (double)(count), .most = (double)(count), .is_whole = true
#define WITHIN(margin, value) .least = (value) - (margin), .most = (value) + (margin)
#define ABOUT(value) WITHIN(0.01 * (value), value)

struct Quiz {
  const char *seed;
  const GArray *answers;     // Answer; empty while the file is being written
  GArray *questions;         // Question
  GString *sheet;            // the file to fill in
  const GPtrArray *exhibits; // see TakeExhibits

  // While this is set, questions cannot be marked, and it says what evidence they lack.
  const char *lack;
};

// Both put their text on the sheet as a comment.
void Tell(Quiz *quiz, const char *format, ...) G_GNUC_PRINTF(2, 3);
void Ask(Quiz *quiz, Question question, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The last exhibit that is a profile of that mode, or NULL.
Profile *FindProfile(const Quiz *quiz, const char *mode);

bool AskAboutProfile(Quiz *quiz, GError **error);
bool AskAboutStopwatch(Quiz *quiz, GError **error);
bool AskAboutCallers(Quiz *quiz, GError **error);
bool AskAboutGrowth(Quiz *quiz, GError **error);

GString *WriteSheet(const Lab *lab, const char *seed, GError **error);

// The file names its seed, which must be `required_seed` unless that is NULL. An error is the
// grader's own, never the student's.
bool GradeAnswers(const GString *bytes, const char *required_seed, Grade *grade, GError **error);

#endif
