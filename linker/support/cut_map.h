// Which bytes of a range have been cut: one bit a byte, in blocks of 64, with a running sum.
//
// Invariant, once SumCuts has run: a block's `before` counts the cut bytes of all earlier blocks.
// Translating an offset is then one load and one population count, however many cuts there are.
#ifndef LINKER_SUPPORT_CUT_MAP_H
#define LINKER_SUPPORT_CUT_MAP_H

#include <atpos/probe.h>
#include <stdbool.h>
#include <stdint.h>

enum { BLOCK_BYTES = 64 };

typedef struct {
  uint64_t cut; // bit i: byte i of the block is gone
  uint32_t before;
} CutBlock;

// The offset `size` itself can be translated too.
ATPOS_HELPER uint32_t BlocksFor(uint64_t size) {
  return (uint32_t)(size / BLOCK_BYTES + 1);
}

ATPOS_HELPER uint32_t CountBits(uint64_t bits) {
  return (uint32_t)__builtin_popcountll(bits);
}

// The bit of `offset` in its block.
ATPOS_HELPER uint64_t BitOf(uint64_t offset) {
  return (uint64_t)1 << (offset % BLOCK_BYTES);
}

// The bits of the offsets [from, to) that lie in the block of `from`.
ATPOS_HELPER uint64_t BitsOfRange(uint64_t from, uint64_t to) {
  return (from / BLOCK_BYTES == to / BLOCK_BYTES ? BitOf(to) : 0) - BitOf(from);
}

// How many bytes of its own block are cut in front of `offset`.
ATPOS_HELPER uint32_t CutInBlockBefore(uint64_t cut, uint64_t offset) {
  return CountBits(cut & (BitOf(offset) - 1));
}

// Which byte of a block has `rank` remaining bytes in front of it, and remains itself.
ATPOS_HELPER uint32_t SelectRemaining(uint64_t cut, uint32_t rank) {
  // Each cut byte up to the candidate pushes it one further.
  for (; cut && (uint32_t)__builtin_ctzll(cut) <= rank; cut &= cut - 1)
    rank++;
  return rank;
}

ATPOS_HELPER bool IsCut(const CutBlock *map, uint64_t offset) {
  return map[offset / BLOCK_BYTES].cut & BitOf(offset);
}

ATPOS_HELPER void MarkCut(CutBlock *map, uint64_t from, uint64_t to) {
  for (; from < to; from = (from / BLOCK_BYTES + 1) * BLOCK_BYTES)
    map[from / BLOCK_BYTES].cut |= BitsOfRange(from, to);
}

// Brings the sums of the blocks (first, last] up to date, given that of `first`.
ATPOS_HELPER void SumCuts(CutBlock *map, uint32_t first, uint32_t last) {
  for (uint32_t block = first; block < last; block++)
    map[block + 1].before = map[block].before + CountBits(map[block].cut);
}

// Where `offset` is after the cuts. An offset inside a cut goes to the cut's start.
ATPOS_HELPER uint32_t OffsetAfterCuts(const CutBlock *map, uint32_t offset) {
  const CutBlock *block = &map[offset / BLOCK_BYTES];
  return offset - block->before - CutInBlockBefore(block->cut, offset);
}

#endif
