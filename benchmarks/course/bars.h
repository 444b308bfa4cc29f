// The steps that measure a back end which is known to be right. They say how far it has come and
// which tool shows more, but never where its cost lies: finding that is the lab.
#ifndef BENCHMARKS_COURSE_BARS_H
#define BENCHMARKS_COURSE_BARS_H

#include "benchmarks/course/grade.h"

// naive's instructions over the submission's.
bool CheckCost(Grading *grading);

// naive's instructions over those that the submission runs outside the linker's own code. Under the
// pending schedule, that code would hide the difference between two back ends.
bool CheckOwnCost(Grading *grading);

// The exponent with which the instructions grow. It follows CheckCost.
bool CheckGrowth(Grading *grading);

// How many times as much the same questions cost when the items lie far apart.
bool CheckWindows(Grading *grading);

// Thousands of misses in the last level of the simulated cache.
bool CheckMisses(Grading *grading);

// Finds what the seed's mystery costs unedited, and its bar. Any edit of the file is allowed.
bool FindMysteryBar(Grading *grading);

// Millions of instructions, against the figures in the seal. It follows FindMysteryBar.
bool CheckMysteryCost(Grading *grading);

#endif
