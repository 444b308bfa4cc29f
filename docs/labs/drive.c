// A second user of <atpos/index.h>, beside the linker. It works on one large section, in the ways
// that the labs are about. It checks each answer, or for edits prints a checksum of them.
//
//   drive sweep N     asks about every eighth of N symbols, in order
//   drive jumps N     asks about N symbols in random order, a few bytes at a time
//   drive windows N   asks for the next of 256 symbols that lie N bytes apart
//   drive inserts N   adds N symbols, each in front of the last, and asks after each
//   drive edits N     adds N symbols anywhere, and after each cuts a byte out and asks
//
// The last two insert after the first question, which the linker never does.
#include <atpos/index.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "benchmarks/course/seed.h"

enum { SPACING = 64, FEW_ITEMS = 256, MANY_QUESTIONS = 8192, LARGEST_N = 1 << 22 };

static Dice dice;

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size ? size : 1);
  if (!memory)
    error(EXIT_FAILURE, 0, "out of memory: cannot allocate %zu times %zu bytes", count, size);
  return memory;
}

static Index *NewSection(uint32_t items, Position size) {
  Index *index = NewIndex((IndexSize){1, items, items, size});
  InsertSection(index, 0, size, 0);
  return index;
}

// Each item is a symbol and a relocation.
static void Add(Index *index, uint32_t id, Position position) {
  InsertSymbol(index, id, (Location){0, position}, "label");
  InsertReloc(index, id, (Location){0, position}, (Location){NO_ID, 0});
}

static Index *NewFullSection(uint32_t items, Position spacing) {
  Index *index = NewSection(items, items * spacing);
  for (uint32_t id = 0; id < items; id++)
    Add(index, id, (id + 1) * spacing - 1);
  return index;
}

static void Ask(Index *index, Position from, Position to, uint32_t right) {
  if (FindSymbolAtPos(index, 0, from, to) != right ||
      FindRelocAtPos(index, 0, from, to, NO_ID) != right)
    error(EXIT_FAILURE, 0, "a wrong answer: the first item in [%u, %u) is %u", from, to, right);
}

static void Sweep(uint32_t n) {
  Index *index = NewFullSection(n, SPACING);
  for (uint32_t id = 1; id < n; id += 8)
    Ask(index, id * SPACING - 2, id * SPACING, id - 1);
}

static void Jumps(uint32_t n) {
  Index *index = NewFullSection(n, SPACING);
  for (uint32_t asked = 0; asked < n; asked++) {
    Position end = Roll(&dice, 1, n) * SPACING;
    Ask(index, end - 2, end, end / SPACING - 1);
  }
}

static void Windows(uint32_t spacing) {
  Index *index = NewFullSection(FEW_ITEMS, spacing);
  for (uint32_t asked = 0; asked < MANY_QUESTIONS; asked++) {
    Position from = Roll(&dice, 0, FEW_ITEMS * spacing - 1);
    Ask(index, from, FEW_ITEMS * spacing, from / spacing);
  }
}

static void Inserts(uint32_t n) {
  Index *index = NewSection(n, n * SPACING);
  for (uint32_t id = 0; id < n; id++) {
    Add(index, id, (n - id) * SPACING - 1);
    uint32_t wanted = Roll(&dice, 0, id);
    Ask(index, (n - wanted - 1) * SPACING, n * SPACING, wanted);
  }
}

// An item goes only where there is none, so that their order is never in doubt.
static void Edits(uint32_t n) {
  uint32_t checksum = 0;
  Position size = (n + 1) * SPACING;
  Index *index = NewSection(n, size);
  for (uint32_t id = 0; id < n; size--) {
    Position position = Roll(&dice, 0, size - 1);
    if (FindSymbolAtPos(index, 0, position, position + 1) == NO_ID)
      Add(index, id++, position);
    position = Roll(&dice, 0, size - 1);
    CutRange(index, 0, position, position + 1);
    position = Roll(&dice, 0, size - 2);
    checksum = checksum * 31 + FindSymbolAtPos(index, 0, position, size);
    checksum = checksum * 31 + FindRelocAtPos(index, 0, position, size, NO_ID);
    if (size < 2 * n)
      error(EXIT_FAILURE, 0, "the back end finds a symbol wherever it looks");
  }
  printf("%08x\n", checksum);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(uint32_t n);
  } ways[] = {{"sweep", Sweep},
              {"jumps", Jumps},
              {"windows", Windows},
              {"inserts", Inserts},
              {"edits", Edits}};
  unsigned long n = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
  for (size_t at = 0; n >= 1 && n <= LARGEST_N && at < sizeof ways / sizeof *ways; at++)
    if (strcmp(argv[1], ways[at].name) == 0) {
      ways[at].run((uint32_t)n);
      return EXIT_SUCCESS;
    }
  error(2, 0, "give sweep, jumps, windows, inserts or edits, and a number from 1 to %d", LARGEST_N);
}
