// A comment at the end of a mystery, which lets a grader that cannot write mysteries grade one.
//
// It describes the file as it was handed out, and holds nothing about its faults. A student can
// forge it, so a grader that can write the mystery again does that, and ignores the comment.
#ifndef BENCHMARKS_GRADE_SEAL_H
#define BENCHMARKS_GRADE_SEAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t start; // millions of instructions, unedited
  uint32_t bar;
  GArray *statements; // StatementHash
} Seal;

void AppendSeal(GString *source, const char *seed, const Seal *seal);

// The error is for the student.
bool ReadSeal(const char *source, const char *seed, Seal *seal, GError **error);

void ClearSeal(Seal *seal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Seal, ClearSeal)

#endif
