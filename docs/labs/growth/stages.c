// Lab 5: a program of five stages, each with its own law of growth, which the seed draws.
//
//   stages SEED SIZE
#include "benchmarks/course/seed.h"
#include <stdio.h>
#include <stdlib.h>

enum { STAGE_COUNT = 5, SMALL_SIZE = 8000, LARGEST_SIZE = 1000000 };

static volatile uint32_t sum;

ATPOS_HELPER void Work(uint64_t steps) {
  for (uint64_t step = 0; step < steps; step++)
    sum = sum * 31 + (uint32_t)step;
}

ATPOS_NAMED static void Parse(uint64_t steps) {
  Work(steps);
}

ATPOS_NAMED static void Check(uint64_t steps) {
  Work(steps);
}

ATPOS_NAMED static void Group(uint64_t steps) {
  Work(steps);
}

ATPOS_NAMED static void Pack(uint64_t steps) {
  Work(steps);
}

ATPOS_NAMED static void Write(uint64_t steps) {
  Work(steps);
}

// The steps at `size`, of a stage whose steps are multiplied by `factor` whenever the size doubles.
ATPOS_HELPER uint64_t Scale(double steps, double factor, uint64_t size) {
  double reached = SMALL_SIZE;
  while (reached > (double)size) {
    reached /= 2;
    steps /= factor;
  }
  while (2 * reached <= (double)size) {
    reached *= 2;
    steps *= factor;
  }
  return (uint64_t)(steps * (1 + (factor - 1) * ((double)size / reached - 1)));
}

// Nothing here tells which stage gets which law. Measure.
ATPOS_HELPER void DrawSteps(const char *seed, uint64_t size, uint64_t *steps) {
  Dice dice = DiceOf(seed);
  uint32_t odd_one = Roll(&dice, 0, STAGE_COUNT - 1);
  for (uint32_t at = 0; at < STAGE_COUNT; at++) {
    double millions = at == odd_one ? Roll(&dice, 6, 8) : Roll(&dice, 9, 18);
    double percent = at == odd_one ? Roll(&dice, 340, 430) : Roll(&dice, 100, 200);
    steps[at] = Scale(millions * 1e6, percent / 100, size);
  }
}

int main(int argc, char **argv) {
  char *rest = "";
  uint64_t size = argc == 3 ? strtoull(argv[2], &rest, 10) : 0;
  if (*rest != '\0' || size < 1 || size > LARGEST_SIZE) {
    fprintf(stderr, "usage: %s SEED SIZE, a whole number from 1 to %d\n", argv[0], LARGEST_SIZE);
    return 2;
  }
  uint64_t steps[STAGE_COUNT];
  DrawSteps(argv[1], size, steps);
  Parse(steps[0]);
  Check(steps[1]);
  Group(steps[2]);
  Pack(steps[3]);
  Write(steps[4]);
  return 0;
}
