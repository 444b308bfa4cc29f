// Translates between origins and current positions, with prefix sums stacked in a few levels.
//
// One bit a byte says what is cut, in blocks of 64 bytes. If each block also knew how many bytes
// remain in front of it, a position would be one load away. But then a cut would have to change
// every later block. So that sum starts again from 0 in each row of blocks, and a level above holds
// the same sums for whole rows. With rows of 4, before and after 6 bytes are cut from block 1:
//
//     level 1     0               256             |    0               250
//     level 0     0  64 128 192     0  64 128 192 |    0  64 122 186     0  64 128 192
//     block       0   1   2   3     4   5   6   7 |    0   1   2   3     4   5   6   7
//
// Block 6 now starts at 250 + 128: one entry from each level. The cut changed one row on each.
//
// Real rows have 16 entries, so four levels cover 4 MiB. A row is changed or searched by a loop of
// fixed length without a branch, which compiles to a few vector instructions.
// Cuts come in runs, so the rows hear of those in one block only when a cut falls in another.
//
//   origin to position                one load a level
//   position to origin, cut a range   one row a level
#ifndef LINKER_INDEX_PARTS_STACKED_SUMS_H
#define LINKER_INDEX_PARTS_STACKED_SUMS_H

#include "linker/index/parts/line.h"
#include "linker/support/cut_map.h"

enum { ROW_BITS = 4, ROW_LENGTH = 1 << ROW_BITS, MOST_LEVELS = 7 };

typedef struct {
  uint64_t *cut;                // by block; bit i: byte i of the block is gone
  int32_t *starts[MOST_LEVELS]; // the bytes that remain under the earlier entries of the same row
  uint32_t level_count;
  uint32_t open_block; // of the last cut
  uint32_t owed;       // the bytes cut from it that `starts` still counts
} StackedSums;

ATPOS_HELPER StackedSums NewStackedSums(Position bytes) {
  StackedSums sums = {.cut = NEW_ARRAY(uint64_t, BlocksFor(bytes))};
  for (uint32_t entries = BlocksFor(bytes); entries > 1; sums.level_count++) {
    uint32_t rows = (entries + ROW_LENGTH - 1) / ROW_LENGTH;
    int64_t bytes_under_entry = (int64_t)BLOCK_BYTES << (sums.level_count * ROW_BITS);
    int32_t *starts = sums.starts[sums.level_count] = NEW_ARRAY(int32_t, rows * ROW_LENGTH);
    for (uint32_t entry = 0; entry < rows * ROW_LENGTH; entry++) {
      int64_t start = entry % ROW_LENGTH * bytes_under_entry;
      starts[entry] = start < END_POSITION ? (int32_t)start : (int32_t)END_POSITION;
    }
    entries = rows;
  }
  return sums;
}

ATPOS_HELPER Position PositionOf(const StackedSums *sums, Origin origin) {
  uint32_t entry = origin / BLOCK_BYTES;
  Position position = origin % BLOCK_BYTES - CutInBlockBefore(sums->cut[entry], origin);
  position -= entry > sums->open_block ? sums->owed : 0;
  for (uint32_t level = 0; level < sums->level_count; level++, entry /= ROW_LENGTH)
    position += (Position)sums->starts[level][entry];
  return position;
}

ATPOS_HELPER void SettleOpenBlock(StackedSums *sums) {
  int32_t bytes = (int32_t)sums->owed;
  uint32_t entry = sums->open_block;
  for (uint32_t level = 0; bytes > 0 && level < sums->level_count; level++, entry /= ROW_LENGTH) {
    int32_t own = (int32_t)(entry % ROW_LENGTH);
    int32_t *row = &sums->starts[level][entry] - own;
#pragma GCC unroll 4
    for (int32_t at = 0; at < ROW_LENGTH; at++)
      row[at] -= bytes & -(at > own); // a true comparison gives a mask of ones
  }
  sums->owed = 0;
}

// Where the byte now at `position` came from. The position lies on the line.
ATPOS_HELPER Origin OriginOf(StackedSums *sums, Position position) {
  SettleOpenBlock(sums);
  uint32_t entry = 0;
  int32_t rest = (int32_t)position;
  for (uint32_t level = sums->level_count; level-- > 0;) {
    const int32_t *row = &sums->starts[level][entry * ROW_LENGTH];
    uint32_t last = ROW_LENGTH - 1; // the last entry that starts at or before `rest`
#pragma GCC unroll 4
    for (int32_t at = 0; at < ROW_LENGTH; at++)
      last -= row[at] > rest;
    rest -= row[last];
    entry = entry * ROW_LENGTH + last;
  }
  return entry * BLOCK_BYTES + SelectRemaining(sums->cut[entry], (uint32_t)rest);
}

// `bits` are bytes of one block that remain.
ATPOS_HELPER void CutBits(StackedSums *sums, uint32_t block, uint64_t bits) {
  if (block != sums->open_block)
    SettleOpenBlock(sums);
  sums->open_block = block;
  sums->owed += CountBits(bits);
  sums->cut[block] |= bits;
}

// Cuts the `count` bytes that are now at `from`. That needs no search if they lie just behind
// `guess`, in its block, and nothing is gone from there yet.
ATPOS_HELPER void CutBytes(StackedSums *sums, Position from, Position count, Origin guess) {
  // It wraps around if they lie in front.
  uint64_t first = guess + (uint64_t)(Position)(from - PositionOf(sums, guess));
  uint32_t block = guess / BLOCK_BYTES;
  if (count > 0 && (first + count - 1) / BLOCK_BYTES == block &&
      (sums->cut[block] & BitsOfRange(guess, first + count)) == 0) {
    CutBits(sums, block, BitsOfRange(first, first + count));
    return;
  }
  while (count > 0) {
    Origin origin = OriginOf(sums, from);
    uint64_t remaining = ~sums->cut[origin / BLOCK_BYTES] & -BitOf(origin);
    uint64_t spared = remaining;
    for (; spared && count > 0; count--)
      spared &= spared - 1;
    CutBits(sums, origin / BLOCK_BYTES, remaining & ~spared);
  }
}

#endif
