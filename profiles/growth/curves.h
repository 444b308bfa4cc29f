// The curves that a cost may follow, and how common each is before anything has been measured.
//
// Here a size x is a fraction of the largest size that was measured.
#ifndef PROFILES_GROWTH_CURVES_H
#define PROFILES_GROWTH_CURVES_H

#include <glib.h>

// The powers that are tried.
#define LEAST_POWER (-1.0)
#define POWER_STEP 0.02
enum { POWER_COUNT = 251 };

// start_up + (linear * x + x^power) * speed. The speed is 1 from x = 1 on, and `cached` up to the
// second largest size.
typedef struct {
  double power;
  double start_up;
  double linear;
  double cached;
  double chance; // compared with the other curves' chances
} Curve;

// The two measured sizes that shape the curves.
typedef struct {
  double smallest;
  double second_largest;
} Span;

// An array of Curve, in order of power. With only two sizes, all are plain powers.
GArray *ListCurves(Span span);

// The curve without its start-up cost. `raised` is x^power, which many curves share.
static inline double GrowingPart(const Curve *curve, Span span, double x, double raised) {
  double part = curve->linear * x + raised;
  if (x >= 1)
    return part;
  double cached_share = MIN(1, (1 - x) / (1 - span.second_largest));
  return part * (1 + (curve->cached - 1) * cached_share);
}

// The slope of that part on log-log axes, at x = 1.
static inline double ExponentOfCurve(const Curve *curve) {
  return (curve->linear + curve->power) / (curve->linear + 1);
}

#endif
