// A failing script as a C program, which a student can step through.
#ifndef BENCHMARKS_COURSE_CHECKER_PROGRAM_H
#define BENCHMARKS_COURSE_CHECKER_PROGRAM_H

#include "benchmarks/course/checker/script.h"

// Writes the calls up to `last`. Standard output goes to that file from then on.
void WriteProgram(const Script *script, uint32_t last, const char *path);

#endif
