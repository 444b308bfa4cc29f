// The index of 2008. A section has three doubly linked lists: of its symbols, of its relocations
// and of its segments. The file that includes this supplies Seek, which searches one list.
//
// Invariant: a list is sorted, and each node holds the position that its item has now. A
// relocation's node also holds where its target is now. A node is allocated by itself, and is never
// moved or freed. A join hands the nodes of one list to the front of another.
//
// The nodes are as large as the original's, because the size of a node is part of what a walk
// costs. That is the only reason for the bytes in them that nothing reads.
#ifndef LINKER_INDEX_PARTS_LISTS_H
#define LINKER_INDEX_PARTS_LISTS_H

#include <atpos/index.h>
#include <string.h>

typedef struct Item {
  struct Item *previous;
  struct Item *next;
  Position position;
  uint32_t id;
} Item;

typedef struct {
  Item *first;
  Item *last;
  void *spare; // for the including file's own use; NULL at first
} List;

// As in 2008, the node holds the name itself. That makes 280 bytes, to the original's 288.
typedef struct {
  Item item;
  char name[256];
} SymbolNode;

// The original's record has 80 bytes on x86-64. This one would need only 32.
enum { RELOC_RECORD_BYTES = 80 };

typedef struct {
  Item item;
  Location target;
  char unused[RELOC_RECORD_BYTES - sizeof(Item) - sizeof(Location)];
} RelocNode;

typedef struct {
  Item item;
  Position size;
} SegmentNode;

typedef struct {
  List symbols;
  List relocs;
  List segments;
  Position size;
  Position gap;
} SectionLists;

struct Index {
  SectionLists *sections;
  SegmentNode **segments; // these three find a node by its id
  SymbolNode **symbols;
  RelocNode **relocs;
  uint32_t reloc_count;
};

// The first item at or after `position`, or NULL. The list is not empty.
ATPOS_HELPER Item *Seek(List *list, Position position);

ATPOS_HELPER Item *FirstFrom(List *list, Position position) {
  return list->first ? Seek(list, position) : NULL;
}

ATPOS_HELPER uint32_t IdIfBefore(const Item *item, Position to) {
  return item && item->position < to ? item->id : NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return IdIfBefore(FirstFrom(&index->sections[section].symbols, from), to);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  Item *item = FirstFrom(&index->sections[section].relocs, from);
  if (item && item->id == except)
    item = item->next;
  return IdIfBefore(item, to);
}

// A segment's position is its start, so the one before the window may still stretch into it.
ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  List *segments = &index->sections[section].segments;
  Item *item = FirstFrom(segments, from);
  Item *before = item ? item->previous : segments->last;
  if (before && before->position + ((SegmentNode *)before)->size > from)
    return before->id;
  return IdIfBefore(item, to);
}

Position GetRelocPosition(Index *index, RelocId id) {
  return index->relocs[id]->item.position;
}

Position GetTargetPosition(Index *index, RelocId id) {
  return index->relocs[id]->target.position;
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->sections = NEW_ARRAY(SectionLists, size.sections);
  index->segments = NEW_ARRAY(SegmentNode *, size.sections);
  index->symbols = NEW_ARRAY(SymbolNode *, size.symbols);
  index->relocs = NEW_ARRAY(RelocNode *, size.relocs);
  return index;
}

// With no `next`, the item goes to the end.
ATPOS_HELPER void InsertBefore(List *list, Item *item, Item *next) {
  item->next = next;
  item->previous = next ? next->previous : list->last;
  *(item->previous ? &item->previous->next : &list->first) = item;
  *(next ? &next->previous : &list->last) = item;
}

// The first symbol after `position`, or NULL. As in 2008, it is found by the public search.
ATPOS_HELPER Item *SymbolBehind(Index *index, SectionId section, Position position) {
  SymbolId id = FindSymbolAtPos(index, section, position + 1, END_POSITION);
  return id == NO_ID ? NULL : &index->symbols[id]->item;
}

ATPOS_HELPER Item *RelocBehind(Index *index, SectionId section, Position position) {
  RelocId id = FindRelocAtPos(index, section, position + 1, END_POSITION, NO_ID);
  return id == NO_ID ? NULL : &index->relocs[id]->item;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  index->sections[id] = (SectionLists){.size = size, .gap = gap};
  if (size == 0)
    return;
  SegmentNode *node = index->segments[id] = NEW(SegmentNode);
  *node = (SegmentNode){.item.id = id, .size = size};
  InsertBefore(&index->sections[id].segments, &node->item, NULL);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  SymbolNode *node = index->symbols[id] = NEW(SymbolNode);
  node->item = (Item){.position = place.position, .id = id};
  memcpy(node->name, name, strnlen(name, sizeof node->name - 1));
  InsertBefore(&index->sections[place.section].symbols, &node->item,
               SymbolBehind(index, place.section, place.position));
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  RelocNode *node = index->relocs[id] = NEW(RelocNode);
  *node = (RelocNode){.item = {.position = place.position, .id = id}, .target = target};
  InsertBefore(&index->sections[place.section].relocs, &node->item,
               RelocBehind(index, place.section, place.position));
  index->reloc_count++;
}

ATPOS_NAMED static void AdjustLocationForRangeCut(Location *location, Position from, Position to) {
  location->position = PositionAfterCut(location->position, from, to);
}

ATPOS_HELPER void ShiftForCut(Item *first, Position from, Position to) {
  for (Item *item = first; item; item = item->next)
    item->position = PositionAfterCut(item->position, from, to);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  SegmentNode *segment = index->segments[FindSegmentAtPos(index, section, from, to)];
  segment->size -= to - from;
  index->sections[section].size -= to - from;
  ShiftForCut(segment->item.next, from, to);
  ShiftForCut(SymbolBehind(index, section, from), from, to);
  ShiftForCut(RelocBehind(index, section, from), from, to);

  // Targets in this section move too, wherever their relocations are.
  for (RelocId id = 0; id < index->reloc_count; id++)
    if (index->relocs[id]->target.section == section)
      AdjustLocationForRangeCut(&index->relocs[id]->target, from, to);
}

// Moves the items of `back` up by `shift`, and puts those of `front` before them.
ATPOS_HELPER void Prepend(const List *front, List *back, Position shift) {
  for (Item *item = back->first; item; item = item->next)
    item->position += shift;
  if (!front->first)
    return;
  front->last->next = back->first;
  *(back->first ? &back->first->previous : &back->last) = front->last;
  back->first = front->first;
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  const SectionLists *first = &index->sections[front];
  SectionLists *second = &index->sections[back];
  Position shift = first->size + second->gap;
  Prepend(&first->symbols, &second->symbols, shift);
  Prepend(&first->relocs, &second->relocs, shift);
  Prepend(&first->segments, &second->segments, shift);
  second->size += shift;
  second->gap = first->gap;

  for (RelocId id = 0; id < index->reloc_count; id++) {
    Location *target = &index->relocs[id]->target;
    if (target->section == back)
      target->position += shift;
    else if (target->section == front)
      target->section = back;
  }
}

#endif
