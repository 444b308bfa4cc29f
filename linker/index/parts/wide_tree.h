// A B+ tree of positions with lazy shifts. btree.c tells the story, and draws one.
//
// The items are numbered from left to right, and an item's number is its rank. Entry r of level 0
// stands for the item of rank r. Each 16 entries of a level are a node, and entry n of the level
// above stands for node n, with the position of the node's first item. So the way between the root
// and an item is written in the digits of its rank, in base 16, and the tree needs no pointers:
//
//   rank 0x2a7:   levels[2][0x2]  +  levels[1][0x2a]  +  levels[0][0x2a7]  =  its position
//
// Invariant: an entry holds an offset from the first item under its own node, so a node's entries
// start at 0 and never decrease.
//
// Two false items spare the code its edge cases. Rank 0 is at position 0, before anything that
// is searched for. After the last real item, FAR_AWAY fills every node up.
//
//   build            O(n)
//   find, position   O(log n), or O(1) in the leaf of the last find
//   cut              O(log n), and that again for each position inside it that has items
#ifndef LINKER_INDEX_PARTS_WIDE_TREE_H
#define LINKER_INDEX_PARTS_WIDE_TREE_H

#include "linker/index/parts/radix_sort.h"

enum { WIDTH_BITS = 4, WIDTH = 1 << WIDTH_BITS, MOST_LEVELS = 32 / WIDTH_BITS };
enum { CACHE_LINE_BYTES = 64 };
#define FAR_AWAY UINT32_MAX

typedef uint32_t Rank;

// The leaf where the last search ended. The next search starts there, if the leaf holds its answer.
// All zeros is the first leaf.
typedef struct {
  uint32_t leaf;
  Position start; // of its first item
} Finger;

typedef struct {
  Position *levels[MOST_LEVELS]; // the leaves first
  uint32_t height;
  uint32_t *ids; // by rank
  Rank *ranks;   // by id
  Finger finger;
} WideTree;

// ---- Building --------------------------------------------------------------------------------

ATPOS_HELPER uint32_t NodesFor(uint32_t entries) {
  return (entries + WIDTH - 1) / WIDTH;
}

// Room for whole nodes, of which none lies across two cache lines.
ATPOS_HELPER Position *NewLevel(uint32_t entries) {
  size_t room = (size_t)NodesFor(entries) * WIDTH;
  Position *level = NEW_ARRAY(Position, room + CACHE_LINE_BYTES / sizeof(Position));
  while ((uintptr_t)level % CACHE_LINE_BYTES != 0)
    level++;
  for (size_t entry = entries; entry < room; entry++)
    level[entry] = FAR_AWAY;
  return level;
}

// Turns the positions in a node into offsets from the first of them, which it returns.
ATPOS_HELPER Position MakeRelative(Position node[WIDTH]) {
  Position first = node[0];
  for (uint32_t slot = 0; slot < WIDTH; slot++)
    node[slot] -= first;
  return first;
}

// Fills the leaves with the sorted positions, and then makes each level from the one below.
// `positions` is by id. Items at one position are ranked in the order of their ids.
ATPOS_HELPER WideTree BuildWideTree(const Position *positions, uint32_t count) {
  uint32_t entries = count + 2; // with the false items
  WideTree tree = {.levels = {NewLevel(entries)},
                   .height = 1,
                   .ids = NEW_ARRAY(uint32_t, entries),
                   .ranks = NEW_ARRAY(Rank, count)};
  SortIds(tree.ids + 1, positions, count, /* scratch */ tree.ranks);
  for (Rank rank = 1; rank <= count; rank++) {
    tree.levels[0][rank] = positions[tree.ids[rank]];
    tree.ranks[tree.ids[rank]] = rank;
  }
  tree.levels[0][count + 1] = FAR_AWAY;

  for (; entries > WIDTH; tree.height++) {
    entries = NodesFor(entries);
    Position *level = tree.levels[tree.height] = NewLevel(entries);
    for (uint32_t node = 0; node < entries; node++)
      level[node] = MakeRelative(&tree.levels[tree.height - 1][node * WIDTH]);
  }
  return tree;
}

// ---- Asking ----------------------------------------------------------------------------------

// One load a level, and none of them waits for another: the rank alone says where they are.
ATPOS_HELPER Position PositionOfRank(const WideTree *tree, Rank rank) {
  if (rank / WIDTH == tree->finger.leaf)
    return tree->finger.start + tree->levels[0][rank];
  Position position = 0;
  for (uint32_t level = 0; level < tree->height; level++, rank /= WIDTH)
    position += tree->levels[level][rank];
  return position;
}

// The entries are sorted, so the number of small ones says where they end. A count has no branch
// to guess wrongly, and the compiler makes several of its comparisons in one instruction.
ATPOS_HELPER uint32_t LastSlotBelow(const Position node[WIDTH], Position offset) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < WIDTH; slot++)
    count += node[slot] < offset;
  return count - 1;
}

// From the root to the leaf of the last item before `position`.
ATPOS_HELPER Finger Descend(const WideTree *tree, Position position) {
  uint32_t node = 0;
  Position start = 0;
  for (uint32_t level = tree->height - 1; level > 0; level--) {
    const Position *entries = &tree->levels[level][node * WIDTH];
    uint32_t slot = LastSlotBelow(entries, position - start);
    start += entries[slot];
    node = node * WIDTH + slot;
  }
  return (Finger){node, start};
}

ATPOS_HELPER bool IsUnderFinger(const WideTree *tree, Position position) {
  Position last = tree->finger.start + tree->levels[0][tree->finger.leaf * WIDTH + WIDTH - 1];
  return tree->finger.start < position && position <= last;
}

// The first item at or after `position`, which is not 0.
ATPOS_HELPER Rank FirstRankFrom(WideTree *tree, Position position) {
  if (!IsUnderFinger(tree, position))
    tree->finger = Descend(tree, position);
  Rank first = tree->finger.leaf * WIDTH;
  return first + LastSlotBelow(&tree->levels[0][first], position - tree->finger.start) + 1;
}

// ---- Changing --------------------------------------------------------------------------------

// Moves every item after `rank` down. On each level, the later entries of one node move, and
// their subtrees follow unvisited.
ATPOS_HELPER void ShiftAfter(WideTree *tree, Rank rank, Position distance) {
  for (uint32_t level = 0; level < tree->height; level++, rank /= WIDTH) {
    Position *node = &tree->levels[level][rank - rank % WIDTH];
    for (uint32_t slot = 0; slot < WIDTH; slot++)
      node[slot] -= slot > rank % WIDTH ? distance : 0;
  }
}

// Removes `count` bytes at `from`. An item inside the cut must stop at `from`, so each step moves
// the items only until the first of them is there. The finger's leaf starts no later than `from`,
// and so the finger stays true.
ATPOS_HELPER void CutWideTree(WideTree *tree, Position from, Position count) {
  while (count > 0) {
    Rank next = FirstRankFrom(tree, from + 1);
    Position room = PositionOfRank(tree, next) - from;
    Position step = count < room ? count : room;
    ShiftAfter(tree, next - 1, step);
    count -= step;
  }
}

#endif
