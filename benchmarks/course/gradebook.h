// The export of Canvas's gradebook, or Moodle's grading worksheet. It is given back with the scores
// put in, and with every other byte as it was.
#ifndef BENCHMARKS_COURSE_GRADEBOOK_H
#define BENCHMARKS_COURSE_GRADEBOOK_H

#include "benchmarks/course/students.h"

typedef struct {
  GArray *cells;     // gradebook.c's own
  char *id;          // NULL unless it is a student's
  const char *login; // or NULL
  const Student *student;
  int score; // out of FULL_SCORE; or negative, to leave the cell as it is
} GradebookRow;

typedef struct {
  GString *bytes;
  GArray *rows; // GradebookRow
  char delimiter;
  guint header, column; // of the scores; a new column lies behind the header's last
  const char *title;
  double full_marks;
  bool has_decimal_comma;
} Gradebook;

// `column` is the title of the scores' column, or NULL for the usual one.
bool ReadGradebook(const char *path, const char *lab, const char *column, Gradebook *book,
                   GError **error);

// By the student's id, or else by their name as a login. NULL unless exactly one row fits.
GradebookRow *FindRow(const Gradebook *book, const Student *student);

// A word in the cell, such as EX for excused, stays. That, and a mark that is replaced, go to
// stderr.
void SetScore(const Gradebook *book, const Student *student, int score);

void AppendGradebook(GString *out, const Gradebook *book);

void ClearGradebook(Gradebook *book);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gradebook, ClearGradebook)

#endif
