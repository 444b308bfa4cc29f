// The program of the lectures' demos. It scrambles N words, and counts those that came twice.
//
//   demo N [ROUNDS]   ROUNDS of scrambling for each word; 8000 unless given
#include <error.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Each stage keeps its own row in a profile.
#define STAGE __attribute__((noinline)) static

STAGE void Scramble(uint32_t *words, uint32_t count, uint32_t rounds) {
  for (uint32_t at = 0; at < count; at++) {
    uint32_t word = at;
    for (uint32_t round = 0; round < rounds; round++)
      word = (word ^ word >> 15) * 2654435761U + 1;
    words[at] = word % (4 * count);
  }
}

STAGE uint32_t CountRepeats(const uint32_t *words, uint32_t count) {
  uint32_t repeats = 0;
  for (uint32_t at = 0; at < count; at++) {
    uint32_t first = 0;
    while (words[first] != words[at])
      first++;
    repeats += first < at;
  }
  return repeats;
}

int main(int argc, char **argv) {
  if (argc < 2)
    error(2, 0, "give a number of words");
  uint32_t count = (uint32_t)strtoul(argv[1], NULL, 10);
  uint32_t *words = calloc(count + 1, sizeof *words);
  Scramble(words, count, argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 8000);
  volatile uint32_t repeats = CountRepeats(words, count);
  free(words);
  return repeats > count;
}
