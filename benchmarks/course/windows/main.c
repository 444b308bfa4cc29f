// Asks the back end that it is linked with for the next item behind many positions of one section.
//
//   windows SPACING
//
// There is a symbol and a relocation every SPACING bytes, and each window reaches to the section's
// end. The numbers of items and of questions are fixed, so only the empty bytes between grow.
#include <atpos/index.h>
#include <error.h>
#include <stdlib.h>

#include "benchmarks/course/seed.h"

enum { ITEMS = 256, QUESTIONS = 8192, WIDEST_SPACING = 1 << 20 };

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size ? size : 1);
  if (!memory)
    error(EXIT_FAILURE, 0, "out of memory: cannot allocate %zu times %zu bytes", count, size);
  return memory;
}

int main(int argc, char **argv) {
  unsigned long number = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
  if (number < 1 || number > WIDEST_SPACING)
    error(2, 0, "give the bytes between two items, from 1 to %d", WIDEST_SPACING);
  Position spacing = (Position)number;
  Position size = ITEMS * spacing;
  Index *index = NewIndex((IndexSize){1, ITEMS, ITEMS, size});
  InsertSection(index, 0, size, 0);
  for (uint32_t id = 0; id < ITEMS; id++) {
    Location place = {0, (id + 1) * spacing - 1};
    InsertSymbol(index, id, place, "label");
    InsertReloc(index, id, place, (Location){NO_ID, 0});
  }

  Dice dice = {0};
  for (uint32_t asked = 0; asked < QUESTIONS; asked++) {
    Position from = Roll(&dice, 0, size - 1);
    if (FindSymbolAtPos(index, 0, from, size) != from / spacing ||
        FindRelocAtPos(index, 0, from, size, NO_ID) != from / spacing)
      error(EXIT_FAILURE, 0, "a wrong answer for the window [%u, %u)", from, size);
  }
  return EXIT_SUCCESS;
}
