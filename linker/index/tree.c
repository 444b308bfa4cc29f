// Balanced interval trees with lazy shifts: a cut moves a whole subtree by changing one number.
//
// A section has one tree for each kind of item. A segment is an interval of its size, and the other
// items are intervals of one byte. A relocation's target is an item of the section that it points
// into, so a cut moves it along with everything else, and no one has to ask who points there.
//
//   find, position, insert, cut, join   O(log n)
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
  TreeNode *trees[KIND_COUNT];
  Position size;
  Position gap;
} SectionTrees;

struct Index {
  SectionTrees *sections;
  TreeNode *nodes[KIND_COUNT]; // by id
};

ATPOS_HELPER uint32_t FindItem(Index *index, Kind kind, SectionId section, Position from,
                               Position to, uint32_t except) {
  Found found = FirstEndingBehind(index->sections[section].trees[kind], from);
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
