// Prints what a linker might know about a program of N symbols, for map.c.
//
//   invent SEED N
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks/course/seed.h"

enum { SYMBOLS_AN_OBJECT = 40, USES_A_SYMBOL = 2, SECTION_BYTES = 3 << 28 };

// A small listing has names as long as those of the worst C++ templates, which differ only at the
// end.
enum { SMALL_LISTING = 10, LONG_NAME_BYTES = 300000 };

// C++ lets a name hold quotes, and C tells capitals from small letters.
static void PrintName(const char *seed, uint32_t number, uint32_t count) {
  if (count <= SMALL_LISTING && number >= 5)
    printf("_Z%0*d", LONG_NAME_BYTES, 0);
  static const char *const stems[] = {"read", "Read", "hash_insert", "operator\"\"_kb", "emit"};
  Dice dice = {DiceOf(seed).state + number / 5};
  printf("%s_%x%x", stems[number % 5], number / 5, Roll(&dice, 0x100, 0xfff));
}

int main(int argc, char **argv) {
  if (argc != 3)
    error(2, 0, "give a seed and a number of symbols");
  static const char *const sections[] = {".text", ".rodata", ".data", ".bss"};
  uint32_t count = (uint32_t)strtoul(argv[2], NULL, 10);
  uint32_t ends[4] = {0};
  Dice dice = DiceOf(argv[1]);
  for (uint32_t at = 0; at < 4; at++)
    printf("section %s %u\n", sections[at], (at + 1) * SECTION_BYTES);
  for (uint32_t number = 0; number < count; number++) {
    uint32_t section = Roll(&dice, 0, 1) ? 0 : Roll(&dice, 1, 3);
    uint32_t size = 4 * Roll(&dice, 1, 100);
    printf("symbol ");
    PrintName(argv[1], number, count);
    printf(" %u %u %u lib\\part%u.o\n", section, ends[section], size, number / SYMBOLS_AN_OBJECT);
    ends[section] += size + 4 * Roll(&dice, 0, 1);
  }
  for (uint32_t use = 0; use < USES_A_SYMBOL * count; use++) {
    printf("use ");
    PrintName(argv[1], Roll(&dice, 0, count + count / 50), count);
    printf("\n");
  }
}
