// Seeded noise for the tests of `growth`.
#ifndef TESTS_PROFILES_RANDOM_COUNTS_H
#define TESTS_PROFILES_RANDOM_COUNTS_H

#include <glib.h>
#include <math.h>

// A factor near 1 whose standard deviation is `noise`. Twelve uniform numbers make a bell curve.
static inline double RandomFactor(GRand *random, double noise) {
  double sum = -6;
  for (int i = 0; i < 12; i++)
    sum += g_rand_double(random);
  return exp(noise * sum);
}

// How many samples arrive, each at a random moment, in the time that brings `mean` on average.
static inline double RandomCount(GRand *random, double mean) {
  int count = -1;
  for (double left = mean; left >= 0; count++)
    left += log(1 - g_rand_double(random));
  return count;
}

#endif
