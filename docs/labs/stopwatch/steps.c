// Lab 2: a program whose true gain is known.
//
//   steps PERCENT   how much of the work to do
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS_A_PERCENT = 500000 };

int main(int argc, char **argv) {
  long percent = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (percent < 1 || percent > 1000) {
    fprintf(stderr, "usage: %s PERCENT, a whole number from 1 to 1000\n", argv[0]);
    return 2;
  }
  uint64_t value = (uint64_t)percent;
  for (long step = 0; step < percent * STEPS_A_PERCENT; step++)
    value = value * value + 12345;
  return value == 0;
}
