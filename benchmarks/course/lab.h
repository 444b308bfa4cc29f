// A lab is a folder with a lab.ini, whose keys docs/teaching.md explains, or else a quiz.
#ifndef BENCHMARKS_COURSE_LAB_H
#define BENCHMARKS_COURSE_LAB_H

#include "benchmarks/course/measures.h"

enum { FULL_SCORE = 100, MOST_SUBMISSION_BYTES = 1 << 20 };

typedef struct Quiz Quiz;

// A section [check NAME], with a member for each key. A key that is left out is NULL or NAN.
typedef struct {
  const char *name;
  unsigned line;
  const char *prepare, *run, *oracle, *writes;
  const char *sizes, *outside, *hint, *debug, *mystery, *stops;
  const Measure *measure;
  double points, gain, most, exponent, from;
} Step;

// All its strings are interned.
typedef struct {
  const char *name;
  bool (*ask)(Quiz *quiz, GError **error); // only a quiz has this, and of the rest only `file`
  const char *folder;
  const char *file, *build, *packages;
  const char *starter, *baseline; // paths
  GArray *steps;                  // Step
  unsigned line;                  // of [lab]
  bool is_mystery;
} Lab;

// A name with a slash in it is a folder. For an unknown name, lists the kit's labs and exits 2.
bool LoadLab(const char *name, Lab *lab, GError **error);
void ClearLab(Lab *lab);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lab, ClearLab)

// Whether each student works on something else, so that nothing can be done without a seed.
bool IsPersonal(const Lab *lab);

// The grader's copy of a file of the source tree. The caller frees the path.
char *CoursePath(const char *relative);

#endif
