// A symbol that the linker defines, so that a program can learn its own layout: where its
// constructors are listed, say, or where its data ends and free memory begins.
#ifndef LINKER_TARGET_LAYOUT_SYMBOL_H
#define LINKER_TARGET_LAYOUT_SYMBOL_H

#include <stdint.h>

typedef enum {
  START_OF_IMAGE,
  START_OF_SECTION, // or of the image, if there is no such section
  END_OF_SECTION,
  END_OF_CODE,
  START_OF_SMALL_DATA,
  START_OF_ZEROS,
  END_OF_ZEROS,
} Anchor;

typedef struct {
  const char *name; // NULL ends a list
  Anchor anchor;
  const char *section;
  uint64_t offset; // from the anchor
} LayoutSymbol;

#endif
