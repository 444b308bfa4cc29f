// With t = sqrt(degrees) * tan(angle), the density of the angle is cos(angle)^(degrees - 1), but
// for a constant factor. That has no long tail, so it can be added up in thin strips.
#include "profiles/analysis/student.h"

#include <math.h>

enum { STRIPS = 2000 };

// With more degrees than this, the distribution is the normal one to four digits.
#define MANY_DEGREES 1e5

// The density is nil beyond so many times 1 / sqrt(degrees).
#define WIDEST_ANGLE 10

static double StripArea(int strip, double width, double degrees) {
  return pow(cos((strip + 0.5) * width), degrees - 1);
}

double StudentQuantile(double confidence, double degrees) {
  degrees = fmin(fmax(degrees, 1), MANY_DEGREES);
  double width = fmin(M_PI_2, WIDEST_ANGLE / sqrt(degrees)) / STRIPS;
  double wanted = 0;
  for (int strip = 0; strip < STRIPS; strip++)
    wanted += confidence * StripArea(strip, width, degrees);

  int strip = 0;
  for (; strip < STRIPS - 1 && wanted > StripArea(strip, width, degrees); strip++)
    wanted -= StripArea(strip, width, degrees);
  return sqrt(degrees) * tan((strip + wanted / StripArea(strip, width, degrees)) * width);
}
