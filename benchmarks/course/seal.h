// A comment at the end of a mystery, which lets a grader that cannot write mysteries grade one.
//
// It holds the seed and the bar, and nothing about the faults. A student can
// forge it, so a grader that can write the mystery again does that, and ignores the comment.
#ifndef BENCHMARKS_COURSE_SEAL_H
#define BENCHMARKS_COURSE_SEAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t start; // millions of instructions, unedited
  uint32_t bar;
} Seal;

void AppendSeal(GString *source, const char *seed, const Seal *seal);

// The error is for the student.
bool ReadSeal(const char *source, const char *seed, Seal *seal, GError **error);

#endif
