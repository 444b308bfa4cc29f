// The value of --defsym, which defines a symbol on the command line.
#ifndef LINKER_COMMAND_ASSIGNMENT_H
#define LINKER_COMMAND_ASSIGNMENT_H

#include <stdint.h>

// name = base + offset
typedef struct {
  const char *name;
  const char *base; // another symbol, or NULL
  uint64_t offset;
} Assignment;

// Ends the link if `text` is more than a sum of numbers and at most one symbol.
Assignment ParseAssignment(const char *text);

#endif
