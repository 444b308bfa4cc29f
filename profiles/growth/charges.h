// Decides which function answers for each sample of a series.
//
// That is the function that was running, unless the fault is more likely to lie in its caller, as
// that of a strlen in a loop does. So these pass their time up: the C and C++ libraries, a helper
// that is inlined into several functions, and a function with too few samples for a curve of its
// own. A cost that is spread over many small functions thus gathers in the one that calls them.
#ifndef PROFILES_GROWTH_CHARGES_H
#define PROFILES_GROWTH_CHARGES_H

#include "profiles/growth/series.h"

typedef struct {
  FunctionId function; // NO_FUNCTION for the samples that no function answers for
  FunctionId caller;   // or NO_FUNCTION
  FunctionId callee;   // a library's function that has most of its samples, or NO_FUNCTION
  PathCounts own;
  Counts with_callees; // samples

  // Whether the part under `caller` grows faster than the rest. `caller` may then be an indirect
  // one. Otherwise it is the direct caller with the most samples of the largest size.
  bool is_split;
  bool may_split; // there is at least a hint of that
  PathCounts under_caller;
} Charge;

// A Charge for each function that is no such helper or library, and one for NO_FUNCTION. A function
// needs `least_samples` at some size to answer for any.
GArray *ChargeSamples(const Series *series, double least_samples);

#endif
