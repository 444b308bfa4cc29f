// Decides which function answers for each sample and each instruction of a series.
//
// That is the function that was running, unless the fault is more likely to lie in its caller, as
// that of a strlen in a loop does. So these pass their costs up: the C and C++ libraries, a helper
// that is inlined into several functions or grows faster under one of its callers, and a function
// that is too small to matter. A cost that is spread over many thus gathers in their caller.
#ifndef PROFILES_GROWTH_CHARGES_H
#define PROFILES_GROWTH_CHARGES_H

#include "profiles/growth/series.h"

typedef struct {
  FunctionId caller; // the one for which it does most, or NO_FUNCTION
  FunctionId callee; // a helper that has most of its cost, or NO_FUNCTION
  Costs costs;
  BySize instructions;
} Charge;

// A Charge for each FunctionId, and a last one for what no function answers for. A function needs
// `least_share` of the samples or of the instructions to answer for any. One that grows faster than
// n^limit under all its callers together is no helper. Free the result with g_free.
Charge *ChargeCosts(const Series *series, double least_share, double limit);

#endif
