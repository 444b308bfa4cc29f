// Prints N names that all want the first few slots of a hash table: the low bits of their XXH3
// hashes are alike, for any table of up to 16 N slots.
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

int main(int argc, char **argv) {
  unsigned long count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
  unsigned long slots = 1;
  while (slots < 8 * count)
    slots *= 2;
  unsigned long found = 0;
  for (unsigned long number = 0; found < count; number++) {
    char name[32];
    int length = snprintf(name, sizeof name, "n%lx", number);
    if (XXH3_64bits(name, (size_t)length) % slots < slots / 128) {
      puts(name);
      found++;
    }
  }
  return 0;
}
