// Lab 8. Search trees of intervals. Every answer is right.
//
// A section has a tree for each kind of item. A segment is an interval of its size, and any other
// item is an interval of one byte. A relocation's target is an item of the section that it points
// into. Within a tree, the intervals' ends are in the same order as their starts.
#include "linker/index/parts/hashed_names.h"

const BackEnd back_end = {
    .description = "My interval trees, for lab 8.",
    .schedule = SCHEDULE_SWEEP,
};

typedef struct Node {
  struct Node *left;
  struct Node *right;
  Position start;
  Position length;
} Node;

// ---- The tree ----------------------------------------------------------------------------------

// The node goes after those that start where it does. Returns the root.
ATPOS_HELPER Node *Insert(Node *root, Node *node, Position start, Position length) {
  *node = (Node){.start = start, .length = length};
  Node **link = &root;
  while (*link)
    link = start < (*link)->start ? &(*link)->left : &(*link)->right;
  *link = node;
  return root;
}

// The first interval, other than `except`, that ends after `from`.
ATPOS_HELPER Node *FirstBehind(Node *tree, Position from, const Node *except) {
  while (tree && tree->start + tree->length <= from)
    tree = tree->right;
  if (!tree)
    return NULL;
  Node *found = FirstBehind(tree->left, from, except);
  if (found)
    return found;
  return tree != except ? tree : FirstBehind(tree->right, from, except);
}

ATPOS_HELPER Position StartOfNode(const Node *node) {
  return node->start;
}

// An item whose byte is cut stays one byte long.
ATPOS_HELPER void Cut(Node *tree, Position from, Position to) {
  for (; tree; tree = tree->right) {
    Cut(tree->left, from, to);
    Position end = PositionAfterCut(tree->start + tree->length, from, to);
    tree->start = PositionAfterCut(tree->start, from, to);
    tree->length = end > tree->start ? end - tree->start : 1;
  }
}

ATPOS_HELPER void Shift(Node *tree, Position distance) {
  for (; tree; tree = tree->right) {
    Shift(tree->left, distance);
    tree->start += distance;
  }
}

// All of `front`, and then all of `back`, moved up by `distance`. Returns the root.
ATPOS_HELPER Node *Join(Node *front, Node *back, Position distance) {
  Shift(back, distance);
  Node **link = &back;
  while (*link)
    link = &(*link)->left;
  *link = front;
  return back;
}

// ---- The contract ------------------------------------------------------------------------------

typedef enum { SEGMENT, SYMBOL, RELOC, TARGET, KINDS } Kind;

typedef struct {
  Node *roots[KINDS];
  Position size;
  Position gap;
} Forest;

struct Index {
  Forest *sections;
  Node *nodes[KINDS]; // by id
};

ATPOS_HELPER uint32_t Find(Index *index, Kind kind, Location from, Position to, uint32_t except) {
  Node *nodes = index->nodes[kind];
  Node *found = FirstBehind(index->sections[from.section].roots[kind], from.position,
                            except != NO_ID ? &nodes[except] : NULL);
  return found && StartOfNode(found) < to ? (uint32_t)(found - nodes) : NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return Find(index, SYMBOL, (Location){section, from}, to, NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return Find(index, RELOC, (Location){section, from}, to, except);
}

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  return Find(index, SEGMENT, (Location){section, from}, to, NO_ID);
}

Position GetRelocPosition(Index *index, RelocId id) {
  return StartOfNode(&index->nodes[RELOC][id]);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return StartOfNode(&index->nodes[TARGET][id]);
}

Index *NewIndex(IndexSize size) {
  const uint32_t counts[KINDS] = {size.sections, size.symbols, size.relocs, size.relocs};
  Index *index = NEW(Index);
  index->sections = NEW_ARRAY(Forest, size.sections);
  for (Kind kind = 0; kind < KINDS; kind++)
    index->nodes[kind] = NEW_ARRAY(Node, counts[kind]);
  return index;
}

ATPOS_HELPER void Add(Index *index, Kind kind, uint32_t id, Location place, Position length) {
  if (place.section == NO_ID || length == 0)
    return;
  Node **root = &index->sections[place.section].roots[kind];
  *root = Insert(*root, &index->nodes[kind][id], place.position, length);
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  index->sections[id] = (Forest){.size = size, .gap = gap};
  Add(index, SEGMENT, id, (Location){id, 0}, size);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  Add(index, SYMBOL, id, place, 1);
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  Add(index, RELOC, id, place, 1);
  Add(index, TARGET, id, target, 1);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  index->sections[section].size -= to - from;
  for (Kind kind = 0; kind < KINDS; kind++)
    Cut(index->sections[section].roots[kind], from, to);
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  Forest joined = index->sections[front];
  Position distance = joined.size + index->sections[back].gap;
  joined.size = distance + index->sections[back].size;
  for (Kind kind = 0; kind < KINDS; kind++)
    joined.roots[kind] = Join(joined.roots[kind], index->sections[back].roots[kind], distance);
  index->sections[back] = joined;
}
