// Lab 5: a program of five stages, each with its own law of growth. The seed deals the laws out.
//
//   stages SEED SIZE
#include "benchmarks/grade/seed.h"
#include <stdio.h>
#include <stdlib.h>

enum { STAGE_COUNT = 5, LARGEST_SIZE = 1000000 };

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

// STAGE_COUNT is prime, so strides of any one length meet no stage twice.
ATPOS_HELPER void DrawSteps(const char *seed, uint64_t size, uint64_t *steps) {
  Dice dice = DiceOf(seed);
  uint64_t bits = (uint64_t)(64 - __builtin_clzll(size));
  const uint64_t laws[STAGE_COUNT] = {4000000, 400 * size, 3000 * size, 60 * size * bits,
                                      size * size / 8};
  uint32_t stride = Roll(&dice, 1, STAGE_COUNT - 1);
  uint32_t first = Roll(&dice, 0, STAGE_COUNT - 1);
  for (uint32_t at = 0; at < STAGE_COUNT; at++)
    steps[(first + at * stride) % STAGE_COUNT] = laws[at] * Roll(&dice, 80, 130) / 100;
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
