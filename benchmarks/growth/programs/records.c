// Programs of known growth, to try `atpos-prof growth` on: records linear|sorted|hidden COUNT
//
// Each makes COUNT keys, scrambles them and hashes them. "sorted" also sorts them with qsort.
// "hidden" also looks for duplicates pair by pair, which is quadratic, but small beside the rest at
// 8,000 keys.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline)) static

enum { USUAL_ROUNDS = 16, MANY_ROUNDS = 7000 };

KEPT void MakeKeys(uint32_t *keys, size_t count, int rounds) {
  uint32_t key = 0;
  for (size_t i = 0; i < count; i++) {
    for (int round = 0; round < rounds; round++)
      key = (key ^ (key >> 15)) * 0x2c1b3c6dU + 1;
    keys[i] = key;
  }
}

KEPT void ScrambleKeys(uint32_t *keys, size_t count, int rounds) {
  uint32_t mask = 0;
  for (size_t i = 0; i < count; i++) {
    for (int round = 0; round < rounds; round++)
      mask = (mask ^ (mask >> 14)) * 0x45d9f3b1U + keys[i];
    keys[i] ^= mask;
  }
}

KEPT uint32_t HashKeys(const uint32_t *keys, size_t count, int rounds) {
  uint32_t hash = 0;
  for (size_t i = 0; i < count; i++)
    for (int round = 0; round < rounds; round++)
      hash = (hash ^ (hash >> 13)) * 0x297a2d39U + keys[i];
  return hash;
}

KEPT size_t CountDuplicates(const uint32_t *keys, size_t count) {
  size_t duplicates = 0;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < i; j++)
      duplicates += keys[i] == keys[j];
  return duplicates;
}

static int CompareKeys(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

int main(int argc, char **argv) {
  size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
  uint32_t *keys = count > 0 ? calloc(count, sizeof *keys) : NULL;
  if (keys == NULL) {
    fputs("usage: records linear|sorted|hidden COUNT\n", stderr);
    return 2;
  }
  int rounds = strcmp(argv[1], "hidden") == 0 ? MANY_ROUNDS : USUAL_ROUNDS;
  MakeKeys(keys, count, rounds);
  ScrambleKeys(keys, count, rounds);
  if (strcmp(argv[1], "sorted") == 0)
    qsort(keys, count, sizeof *keys, CompareKeys);
  if (strcmp(argv[1], "hidden") == 0)
    printf("%zu duplicates\n", CountDuplicates(keys, count));
  printf("%08x\n", HashKeys(keys, count, rounds));
  free(keys);
  return 0;
}
