// Translates between origins and positions on the line (line.h) while bytes are being cut.
//
// position = origin - the bytes cut before it. Within a block of 64 bytes, one word has a bit for
// each byte that is cut, and the processor counts bits (support/cut_map.h). That leaves the sum
// over all earlier blocks. If each block kept its own count, that sum would take O(n). If each kept
// a running total, a cut would have to change O(n) of them.
//
// A Fenwick tree lies between the two, and does both in O(log n). It is an array whose entry i sums
// the blocks just before block i, as many as the value of i's lowest set bit:
//
//   block      0     1     2     3     4     5     6
//            [ 1 ]       [ 3 ]       [ 5 ]       [ 7 ]
//            [    2    ]             [    6    ]
//            [          4          ]
//
// The bytes cut before block 7 are entries 7 + 6 + 4: each step clears the lowest bit. A cut in
// block 2 adds to entries 3 and 4: each step adds the lowest bit.
//
// One cache: the block that the last search ended in. The linker asks several questions about each
// instruction, and goes from one to the next. That makes a link 1.5 times as fast.
//
//   cut a byte, translate either way   O(log n), for n blocks
#ifndef LINKER_INDEX_PARTS_FENWICK_H
#define LINKER_INDEX_PARTS_FENWICK_H

#include "linker/index/parts/line.h"
#include "linker/support/cut_map.h"

typedef struct {
  uint32_t number;
  Position start; // where it starts now
} Block;

typedef struct {
  uint64_t *cut;        // by block: bit i says that its byte i is gone
  uint32_t *sums;       // the tree
  uint32_t block_count; // a power of two
  Block recent;
} Fenwick;

ATPOS_HELPER Fenwick NewFenwick(Position bytes) {
  uint32_t count = 1;
  while (count < BlocksFor(bytes))
    count *= 2;
  return (Fenwick){NEW_ARRAY(uint64_t, count), NEW_ARRAY(uint32_t, count), count, {0, 0}};
}

ATPOS_HELPER Block NextBlock(const Fenwick *cuts, Block block) {
  return (Block){block.number + 1, block.start + BLOCK_BYTES - CountBits(cuts->cut[block.number])};
}

ATPOS_HELPER Block BlockOfOrigin(const Fenwick *cuts, Origin origin) {
  uint32_t number = origin / BLOCK_BYTES;
  if (number == cuts->recent.number)
    return cuts->recent;
  Block block = {number, number * BLOCK_BYTES};
  for (uint32_t entry = number; entry > 0; entry &= entry - 1)
    block.start -= cuts->sums[entry];
  return block;
}

// The block that holds the byte now at `position`, or the last block if there is no such byte.
// This is a binary search. Each step tries to pass over `step` blocks, and one entry has their sum.
ATPOS_HELPER Block BlockOfPosition(Fenwick *cuts, Position position) {
  if (cuts->recent.start <= position && position < NextBlock(cuts, cuts->recent).start)
    return cuts->recent;
  Block block = {0, 0};
  for (uint32_t step = cuts->block_count / 2; step > 0; step /= 2) {
    Position further = block.start + step * BLOCK_BYTES - cuts->sums[block.number + step];
    if (further <= position)
      block = (Block){block.number + step, further};
  }
  cuts->recent = block;
  return block;
}

ATPOS_HELPER Position PositionInBlock(const Fenwick *cuts, Block block, Origin origin) {
  return block.start + origin % BLOCK_BYTES - CutInBlockBefore(cuts->cut[block.number], origin);
}

ATPOS_HELPER Position PositionOf(const Fenwick *cuts, Origin origin) {
  return PositionInBlock(cuts, BlockOfOrigin(cuts, origin), origin);
}

ATPOS_HELPER Origin OriginOf(Fenwick *cuts, Position position) {
  Block block = BlockOfPosition(cuts, position);
  return block.number * BLOCK_BYTES +
         SelectRemaining(cuts->cut[block.number], position - block.start);
}

// Earlier cuts may lie among the bytes, and are passed over. The recent block becomes the one that
// the cut starts in, so its own start stays true.
ATPOS_HELPER void CutBytes(Fenwick *cuts, Position from, Position count) {
  for (Origin origin = OriginOf(cuts, from); count > 0; origin++) {
    uint32_t number = origin / BLOCK_BYTES;
    if (cuts->cut[number] & BitOf(origin))
      continue;
    cuts->cut[number] |= BitOf(origin);
    for (uint32_t entry = number + 1; entry < cuts->block_count; entry += entry & -entry)
      cuts->sums[entry]++;
    count--;
  }
}

#endif
