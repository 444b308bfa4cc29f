// A seed is any text, such as a student's name. The grader and the labs' programs draw the same
// numbers from it, on every machine.
#ifndef BENCHMARKS_COURSE_SEED_H
#define BENCHMARKS_COURSE_SEED_H

#include <atpos/probe.h>

typedef struct {
  uint64_t state;
} Dice;

// FNV-1a, with no regard for the case of A to Z.
ATPOS_HELPER Dice DiceOf(const char *seed) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char *at = (const unsigned char *)seed; *at; at++)
    hash = (hash ^ (uint8_t)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at)) * 0x100000001b3;
  return (Dice){hash};
}

// From `least` to `most`, by SplitMix64.
ATPOS_HELPER uint32_t Roll(Dice *dice, uint32_t least, uint32_t most) {
  uint64_t bits = dice->state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return least + (uint32_t)((bits ^ bits >> 31) % ((uint64_t)most - least + 1));
}

// Ties a program's readings to the seed that it was run with.
ATPOS_HELPER uint32_t Sign(const char *seed, const char *readings) {
  Dice dice = {DiceOf(seed).state ^ DiceOf(readings).state};
  return Roll(&dice, 0, UINT32_MAX);
}

#endif
