// Finds each student's one submission in what they handed in: files, folders and archives, named by
// hand or as Canvas and Moodle name them. Nothing is unpacked onto the disk.
#ifndef BENCHMARKS_COURSE_STUDENTS_H
#define BENCHMARKS_COURSE_STUDENTS_H

#include "benchmarks/course/lab.h"

// Has `work` or, where no one file is plainly the submission, `fault`.
typedef struct {
  char *name;
  char *id; // the number that Canvas or Moodle gives them; or NULL
  char *path;
  GString *work;
  char *fault;
} Student;

bool IsArchive(const char *path);

// An array of Student, in the order of their names. Unless `path` is a class, it is one student's.
GArray *FindStudents(const Lab *lab, const char *path, bool is_class, GError **error);

#endif
