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

// The same, but without the search if the byte is in the block of `guess`.
ATPOS_HELPER Origin OriginNear(StackedSums *sums, Position position, Origin guess) {
  Origin first = guess / BLOCK_BYTES * BLOCK_BYTES;
  uint64_t cut = sums->cut[guess / BLOCK_BYTES];
  Position rest = position - PositionOf(sums, first); // wraps around if it lies before the block
  return rest < (Position)__builtin_popcountll(~cut) ? first + SelectRemaining(cut, rest)
                                                     : OriginOf(sums, position);
}

// Cuts the `count` bytes that are now at `from`, a block at a time.
ATPOS_HELPER void CutBytes(StackedSums *sums, Position from, Position count, Origin guess) {
  while (count > 0) {
    Origin origin = OriginNear(sums, from, guess);
    uint64_t *cut = &sums->cut[origin / BLOCK_BYTES];
    if (origin / BLOCK_BYTES != sums->open_block)
      SettleOpenBlock(sums);
    sums->open_block = origin / BLOCK_BYTES;
    for (uint64_t bit = BitOf(origin); bit && count > 0; bit <<= 1) {
      if (*cut & bit)
        continue;
      *cut |= bit;
      sums->owed++;
      count--;
    }
  }
}

#endif
