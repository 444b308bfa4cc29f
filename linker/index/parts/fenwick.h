// Translates between origins and current positions while bytes are being cut.
//
// One bit a byte says what is cut, and a Fenwick tree sums the bits by blocks of 64: entry i holds
// the cut bytes of the blocks [i - lowest bit of i, i). The last block that was looked up is
// remembered, because a sweep asks several questions about one instruction.
//
//   cut a byte, translate either way   O(log n)
#ifndef LINKER_INDEX_PARTS_FENWICK_H
#define LINKER_INDEX_PARTS_FENWICK_H

#include "linker/index/parts/line.h"
#include "linker/support/cut_map.h"

typedef struct {
  uint32_t number;
  Position start; // how many bytes remain in front of it
} Block;

typedef struct {
  uint64_t *cut;
  uint32_t *sums;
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

// The block that holds the byte now at `position`, which lies on the line.
ATPOS_HELPER Block BlockOfPosition(const Fenwick *cuts, Position position) {
  if (cuts->recent.start <= position && position < NextBlock(cuts, cuts->recent).start)
    return cuts->recent;
  Block block = {0, 0};
  for (uint32_t step = cuts->block_count / 2; step > 0; step /= 2) {
    Position further = block.start + step * BLOCK_BYTES - cuts->sums[block.number + step];
    if (further <= position)
      block = (Block){block.number + step, further};
  }
  return block;
}

ATPOS_HELPER Position PositionInBlock(const Fenwick *cuts, Block block, Origin origin) {
  return block.start + origin % BLOCK_BYTES - CutInBlockBefore(cuts->cut[block.number], origin);
}

ATPOS_HELPER Position PositionOf(const Fenwick *cuts, Origin origin) {
  return PositionInBlock(cuts, BlockOfOrigin(cuts, origin), origin);
}

ATPOS_HELPER Origin OriginOf(const Fenwick *cuts, Position position) {
  Block block = BlockOfPosition(cuts, position);
  return block.number * BLOCK_BYTES +
         SelectRemaining(cuts->cut[block.number], position - block.start);
}

ATPOS_HELPER void CutBytes(Fenwick *cuts, Position from, Position count) {
  for (Origin origin = OriginOf(cuts, from); count > 0; origin++) {
    uint32_t number = origin / BLOCK_BYTES;
    if (cuts->cut[number] & BitOf(origin))
      continue;
    cuts->cut[number] |= BitOf(origin);
    for (uint32_t entry = number + 1; entry < cuts->block_count; entry += entry & -entry)
      cuts->sums[entry]++;
    if (number < cuts->recent.number)
      cuts->recent.start--;
    count--;
  }
}

#endif
