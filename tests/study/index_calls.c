// Makes the calls that standard input lists on the back end that this is linked with, and prints
// each answer. The items are relocations, in one section. study_models.js writes the input.
#include <atpos/index.h>
#include <stdio.h>
#include <stdlib.h>

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (memory == NULL)
    abort();
  return memory;
}

int main(void) {
  Index *index = NULL;
  char line[64];
  while (fgets(line, sizeof line, stdin) != NULL) {
    char *rest;
    uint32_t first = (uint32_t)strtoul(line + 1, &rest, 10);
    uint32_t second = (uint32_t)strtoul(rest, NULL, 10);
    switch (line[0]) {
    case 'n':
      index = NewIndex((IndexSize){.sections = 1, .relocs = first, .bytes = second});
      InsertSection(index, 0, second, 0);
      break;
    case 'i':
      InsertReloc(index, first, (Location){0, second}, (Location){NO_ID, 0});
      break;
    case 'f':
      printf("%d\n", (int)FindRelocAtPos(index, 0, first, second, NO_ID));
      break;
    case 'p':
      printf("%u\n", GetRelocPosition(index, first));
      break;
    default:
      CutRange(index, 0, first, second);
    }
  }
  return EXIT_SUCCESS;
}
