// How one cost grows with the size of the input, from measurements at a few sizes.
//
// Three or four noisy points fit many curves. So this does not pick one. It tries some ten thousand
// and weighs each by how common its kind is in programs, and by how well it explains the points
// (Bayes' rule). An interval is the range that holds 95% of the weight. docs/growth.md gives the
// kinds of curve. A fit takes a millisecond or two, and the same points give the same fit.
#ifndef PROFILES_GROWTH_FIT_H
#define PROFILES_GROWTH_FIT_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  double size;
  double cost;
  double sample_cost; // what one sample adds to `cost`, or 0 if it does not come from samples
  double noise;       // the standard error of `cost` from all other causes, as a fraction of it
} GrowthPoint;

// A best guess, and the range that holds the truth 95 times in 100.
typedef struct {
  double value;
  double low, high;
} Guess;

typedef struct GrowthFit GrowthFit;

// The points may come in any order. A cost of 0 counts only if it comes from samples. NULL unless
// there are two different sizes and some cost.
GrowthFit *FitGrowth(const GrowthPoint *points, size_t count);
void FreeGrowthFit(GrowthFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrowthFit, FreeGrowthFit)

// The k for which the cost grows as size^k at the largest size, leaving out a fixed start-up cost.
Guess GuessExponent(const GrowthFit *fit);

// The weight of the curves whose exponent is over `limit`, from 0 to 1.
double ChanceOfExponentOver(const GrowthFit *fit, double limit);

// Whether more exact points at the same sizes could narrow the intervals. If not, only other sizes
// can.
bool WouldRepeatsHelp(const GrowthFit *fit);

// The sum of the costs at `size`, if each keeps to its curve. Its value is the sum of their values.
Guess GuessCost(const GrowthFit *const *fits, size_t count, double size);

// The exponent of costs that have no noise to speak of, such as counts; NAN where there is no fit.
double FitExponent(const double *sizes, const double *costs, size_t count);

#endif
