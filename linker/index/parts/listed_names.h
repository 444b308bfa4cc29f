// Names as in 2008: a linked list in the order of definition, with room for a long name in every
// node.
#ifndef LINKER_INDEX_PARTS_LISTED_NAMES_H
#define LINKER_INDEX_PARTS_LISTED_NAMES_H

#include <atpos/index.h>
#include <string.h>

enum { NAME_ROOM = 256 };

typedef struct NameNode {
  struct NameNode *next;
  NameId id;
  char name[]; // NAME_ROOM bytes, or more for a longer name
} NameNode;

struct NameTable {
  NameNode *first;
  NameNode *last;
};

NameTable *NewNameTable(void) {
  return NEW(NameTable);
}

void DefineName(NameTable *table, const char *name, size_t length, NameId id) {
  size_t size = sizeof(NameNode) + (length < NAME_ROOM ? NAME_ROOM : length + 1);
  ATPOS_COUNT_ALLOCATION("NameNode", 1, size);
  NameNode *node = AllocateZeroed(1, size);
  node->id = id;
  memcpy(node->name, name, length);
  *(table->last ? &table->last->next : &table->first) = node;
  table->last = node;
}

// Not strncmp, because gprof does not see time that is spent in libc.
ATPOS_HELPER bool HasName(const NameNode *node, const char *name, size_t length) {
  for (size_t at = 0; at < length; at++)
    if (node->name[at] != name[at])
      return false;
  return node->name[length] == '\0';
}

ATPOS_NAMED NameId ResolveLocation(NameTable *table, const char *name, size_t length) {
  for (const NameNode *node = table->first; node; node = node->next)
    if (HasName(node, name, length))
      return node->id;
  return NO_ID;
}

#endif
