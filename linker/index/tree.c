// tree: a balanced interval tree with lazy shifts, as a textbook would give it.
//
// The job, from <atpos/index.h>: a section of a program is a run of bytes with items on it, such as
// symbols. The linker asks which item comes first in a window of positions. It also cuts bytes out,
// and joins sections, and both of those move items. cursor.c spends its time on that moving, and on
// searching a list of names. Here the names are in a hash table, as in hash.c.
//
// A search tree ordered by position finds an item in O(log n). But if its nodes held positions, a
// cut would still have to write every later one. So a node holds only its *offset* from its parent,
// and a position is the sum of the offsets from the root down. Changing one offset then shifts a
// whole subtree. The shift is *lazy*: nobody works the new positions out until they are asked for.
//
// Here are seven symbols. The positions, in brackets, are stored nowhere. A star marks each offset
// that the cut changes:
//
//   before                       D 26 (26)
//                   B -16 (10)                  F +12 (38)
//             A -6 (4)    C +10 (20)      E -8 (30)    G +6 (44)
//
//   [12, 16) is cut              D *22 (22)
//                   B *-12 (10)                 F +12 (34)
//             A -6 (4)    C *+6 (16)      E -8 (26)    G +6 (40)
//
// The cut follows one path down. D moves, and takes E, F and G along unvisited. B must not move, so
// its offset makes up for D's, and that keeps A in place too. A join shifts one tree by changing
// its root, and then concatenates the two. parts/interval_tree.h has these operations.
//
// A section has one tree for each kind of item. A segment is an interval of its size, and the other
// items are intervals of one byte. A relocation's target is an item too, of the section that it
// lies in. So a cut moves it with everything else, and need not look for who points there.
//
//   find, position, insert, join   O(log n), however wide the window
//   cut                            O(log n + the items inside it)
//   name                           O(1)
//
// Nothing here is tuned: every question walks between the root and a node. btree.c is the tuning.
#include "linker/index/parts/hashed_names.h"
#include "linker/index/parts/interval_tree.h"

const BackEnd back_end = {
    .description = "Balanced interval trees with lazy shifts, and a hash table of names.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "cursor",
    .fixed_functions = "CutRange AdjustLocationForRangeCut JoinSections ResolveLocation",
};

typedef enum { SYMBOLS, RELOCS, TARGETS, SEGMENTS, KIND_COUNT } Kind;

typedef struct {
  TreeNode *trees[KIND_COUNT]; // the roots
  Position size;
  Position gap; // before it, once it is joined to its neighbour
} SectionTrees;

struct Index {
  SectionTrees *sections;
  TreeNode *nodes[KIND_COUNT]; // by id, so a node's place in its array is its id
};

ATPOS_HELPER uint32_t FindItem(Index *index, Kind kind, SectionId section, Position from,
                               Position to, uint32_t except) {
  Found found = FirstEndingAfter(index->sections[section].trees[kind], from);
  if (found.node && found.node - index->nodes[kind] == except)
    found = NextInOrder(found);
  if (!found.node || (Position)found.start >= to)
    return NO_ID;
  return (uint32_t)(found.node - index->nodes[kind]);
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return FindItem(index, SYMBOLS, section, from, to, NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return FindItem(index, RELOCS, section, from, to, except);
}

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  return FindItem(index, SEGMENTS, section, from, to, NO_ID);
}

Position GetRelocPosition(Index *index, RelocId id) {
  return StartOf(&index->nodes[RELOCS][id]);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return StartOf(&index->nodes[TARGETS][id]);
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->sections = NEW_ARRAY(SectionTrees, size.sections);
  index->nodes[SYMBOLS] = NEW_ARRAY(TreeNode, size.symbols);
  index->nodes[RELOCS] = NEW_ARRAY(TreeNode, size.relocs);
  index->nodes[TARGETS] = NEW_ARRAY(TreeNode, size.relocs);
  index->nodes[SEGMENTS] = NEW_ARRAY(TreeNode, size.sections);
  return index;
}

ATPOS_HELPER void InsertItem(Index *index, Kind kind, uint32_t id, Location place,
                             Position length) {
  TreeNode **tree = &index->sections[place.section].trees[kind];
  *tree = InsertInterval(*tree, &index->nodes[kind][id], place.position, length);
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  index->sections[id] = (SectionTrees){.size = size, .gap = gap};
  if (size > 0)
    InsertItem(index, SEGMENTS, id, (Location){id, 0}, size);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  InsertItem(index, SYMBOLS, id, place, 1);
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  InsertItem(index, RELOCS, id, place, 1);
  if (target.section != NO_ID)
    InsertItem(index, TARGETS, id, target, 1);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  SectionTrees *cut = &index->sections[section];
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    cut->trees[kind] = CutTree(cut->trees[kind], from, to);
  cut->size -= to - from;
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  const SectionTrees *first = &index->sections[front];
  SectionTrees *second = &index->sections[back];
  Position shift = first->size + second->gap;
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    second->trees[kind] = JoinTrees(first->trees[kind], second->trees[kind], shift);
  second->size += shift;
  second->gap = first->gap;
}
