// Balanced interval trees with lazy shifts: a cut moves a whole subtree by changing one number.
//
// A section has one tree for each kind of item. A segment is an interval of its size, and the other
// items are intervals of one byte. A relocation's target is an item of the section that it points
// into, so a cut moves it along with everything else, and no one has to ask who points there.
//
// A walk between root and leaf is twenty dependent loads, and a sweep makes millions. So answers
// are remembered until the next cut or join: where the last search ended, and each position. And
// as a sweep goes through the ids in order, the nodes that it will need are prefetched.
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

// By how many ids a prefetch is ahead: enough to hide a load from main memory.
enum { NODES_AHEAD = 48, TARGETS_AHEAD = 16 };

typedef enum { SYMBOLS, RELOCS, TARGETS, SEGMENTS, KIND_COUNT } Kind;

typedef struct {
  TreeNode *trees[KIND_COUNT];
  Position size;
  Position gap;
} SectionTrees;

typedef struct {
  Position position;
  uint32_t version; // of the index, when this was true
} KnownPosition;

struct Index {
  SectionTrees *sections;
  TreeNode *nodes[KIND_COUNT]; // by id
  uint32_t *target_ids;        // by RelocId; relocations that point at one place share a target
  uint32_t target_count;
  uint32_t version;
  Finger fingers[KIND_COUNT];
  KnownPosition *known[KIND_COUNT]; // by id
};

ATPOS_HELPER void ForgetAnswers(Index *index) {
  index->version++;
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    index->fingers[kind] = (Finger){0};
}

ATPOS_HELPER uint32_t FindItem(Index *index, Kind kind, SectionId section, Position from,
                               Position to, uint32_t except) {
  Found found = MoveFinger(&index->fingers[kind], index->sections[section].trees[kind], from);
  if (found.node)
    __builtin_prefetch(found.node + NODES_AHEAD);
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

ATPOS_HELPER Position PositionOfItem(Index *index, Kind kind, uint32_t id) {
  KnownPosition *known = &index->known[kind][id];
  if (known->version != index->version)
    *known = (KnownPosition){StartOf(&index->nodes[kind][id]), index->version};
  return known->position;
}

Position GetRelocPosition(Index *index, RelocId id) {
  // Targets lie anywhere. By half way a node has arrived, and says where its parent is. This stands
  // here because gcc drops the calls of a function that only prefetches.
  uint32_t far = index->target_ids[id + TARGETS_AHEAD];
  uint32_t near = index->target_ids[id + TARGETS_AHEAD / 2];
  __builtin_prefetch(&index->known[TARGETS][far]);
  __builtin_prefetch(&index->nodes[TARGETS][far]);
  __builtin_prefetch(index->nodes[TARGETS][near].parent);
  return PositionOfItem(index, RELOCS, id);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionOfItem(index, TARGETS, index->target_ids[id]);
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->sections = NEW_ARRAY(SectionTrees, size.sections);
  index->nodes[SYMBOLS] = NEW_ARRAY(TreeNode, size.symbols + NODES_AHEAD);
  index->nodes[RELOCS] = NEW_ARRAY(TreeNode, size.relocs + NODES_AHEAD);
  index->nodes[TARGETS] = NEW_ARRAY(TreeNode, size.relocs);
  index->nodes[SEGMENTS] = NEW_ARRAY(TreeNode, size.sections + NODES_AHEAD);
  index->known[RELOCS] = NEW_ARRAY(KnownPosition, size.relocs);
  index->known[TARGETS] = NEW_ARRAY(KnownPosition, size.relocs);
  index->target_ids = NEW_ARRAY(uint32_t, size.relocs + TARGETS_AHEAD);
  ForgetAnswers(index);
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

ATPOS_HELPER uint32_t FindOrInsertTarget(Index *index, Location place) {
  Found found = FirstEndingBehind(index->sections[place.section].trees[TARGETS], place.position);
  if (found.node && (Position)found.start == place.position)
    return (uint32_t)(found.node - index->nodes[TARGETS]);
  InsertItem(index, TARGETS, index->target_count, place, 1);
  return index->target_count++;
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  InsertItem(index, RELOCS, id, place, 1);
  if (target.section != NO_ID)
    index->target_ids[id] = FindOrInsertTarget(index, target);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  SectionTrees *cut = &index->sections[section];
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    cut->trees[kind] = CutTree(cut->trees[kind], from, to);
  cut->size -= to - from;
  ForgetAnswers(index);
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  const SectionTrees *first = &index->sections[front];
  SectionTrees *second = &index->sections[back];
  Position shift = first->size + second->gap;
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    second->trees[kind] = JoinTrees(first->trees[kind], second->trees[kind], shift);
  second->size += shift;
  second->gap = first->gap;
  ForgetAnswers(index);
}
