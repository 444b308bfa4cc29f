// hash: hash tables, under keys that never change.
//
// The job, from <atpos/index.h>: a section of a program is a run of bytes with items on it, such as
// symbols. The linker asks which item comes first in a window of positions. It also cuts bytes out,
// and joins sections, and both of those move items. cursor.c spends its time on that moving, and on
// searching a list of names.
//
// A hash table solves the names at once (parts/hashed_names.h). Positions have two snags.
//
// 1. A key must not change, and one cut changes thousands of positions. So an item's key is its
//    *origin*: where it was before any cut, with all sections laid end to end (parts/line.h). No
//    item is ever moved. A cut only notes which bytes are gone, and each question is translated:
//    position = origin - the bytes cut before it. parts/fenwick.h keeps that count.
// 2. A table finds a key, but not the next key. So items are filed by *block*, which is 64 bytes of
//    origins, and a search looks up each block that its window touches.
//
// Here are seven symbols, in blocks of 16. The cut changes one count, and nothing in the table:
//
//                     block 0         block 1               block 2
//   table (origins)   A 4 -> B 10     C 20 -> D 26 -> E 30  F 38 -> G 44
//
//   before            0 bytes cut     0 bytes cut           0 bytes cut
//     positions       0 to 15         16 to 31              32 to 47
//   [12, 16) is cut   4 bytes cut     0 bytes cut           0 bytes cut
//     positions       0 to 11         12 to 27              28 to 43
//
// What lies in [22, 24) now? That is in block 1, with 4 bytes cut before it. C is at 20 - 4, which
// is too early, and D is at 26 - 4 = 22.
//
// The linker's windows are one instruction wide, so a search is one or two look-ups. The worst case
// is a wide window over few items: it pays for every empty block, where a tree would skip them all.
//
//   find           O(log n) to translate, and O(1) for each block and item on the way
//   position       O(log n)
//   cut            O(log n) a byte
//   insert         O(items in its block)
//   join, name     O(1)
//
// Here n counts the program's blocks, and not its items.
// There is one cache, of the last block found (parts/fenwick.h), and one tuned limit, just below.
#include "linker/index/parts/fenwick.h"
#include "linker/index/parts/hashed_names.h"

const BackEnd back_end = {
    .description = "Hash tables by name and by original position, with a Fenwick tree of the cuts.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "cursor",
    .fixed_functions = "CutRange AdjustLocationForRangeCut JoinSections ResolveLocation",
};

// uthash doubles a table when a chain has ten entries. Block numbers hardly collide, so this one
// can afford to do so at two, which makes a link 1.1 times as fast. The table of names keeps
// the ten, because random hashes always collide somewhere, and it would grow far too large.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 2U

// An item. Its id is its index in the table's `entries`.
typedef struct Entry {
  Point point;
  struct Entry *next; // in the same block, in the order of the items
} Entry;

// The items of one block. A block without items has no bucket.
typedef struct {
  uint32_t block_number; // the key
  Entry *first;
  UT_hash_handle hh;
} Bucket;

typedef struct {
  Entry *entries;  // by id
  Bucket *buckets; // uthash's handle on the table
  Bucket *unused;  // the next one of an array that has enough for all
} Table;

struct Index {
  Line line;
  Fenwick cuts;
  Table symbols;
  Table relocs;
  Point *targets; // by RelocId; nobody searches for targets, so they need no table
};

// uthash picks a chain by the low bits of the hash. The high bits are folded into them, or items
// at round addresses would all share one chain.
ATPOS_HELPER unsigned HashBlockNumber(uint32_t number) {
  return number ^ (number >> 11) ^ (number >> 22);
}

ATPOS_HELPER Bucket *FindBucket(const Table *table, uint32_t block_number) {
  unsigned hash = HashBlockNumber(block_number);
  Bucket *bucket;
  COUNTED_FIND(table->buckets, &block_number, sizeof block_number, hash, bucket);
  return bucket;
}

ATPOS_HELPER void AddEntry(Table *table, uint32_t id, Point point) {
  uint32_t block_number = point.origin / BLOCK_BYTES;
  Bucket *bucket = FindBucket(table, block_number);
  if (!bucket) {
    bucket = table->unused++;
    bucket->block_number = block_number;
    HASH_ADD_BYHASHVALUE(hh, table->buckets, block_number, sizeof block_number,
                         HashBlockNumber(block_number), bucket);
  }
  Entry **link = &bucket->first;
  while (*link && !ComesBefore(point, (*link)->point))
    link = &(*link)->next;
  table->entries[id] = (Entry){point, *link};
  *link = &table->entries[id];
}

// The linker counts from the start of a section, and the cuts from the start of the line.
ATPOS_HELPER Window WindowOnLine(Index *index, SectionId section, Position from, Position to) {
  Position start = PositionOf(&index->cuts, StartOfRun(&index->line, section));
  return (Window){start + from, start + to};
}

// A window may go on past its section, and where two sections touch, items of both have one
// position. So the search ends with the section's last block, and checks each item's section.
ATPOS_HELPER uint32_t FindEntry(Index *index, const Table *table, SectionId section, Window window,
                                uint32_t except) {
  uint32_t last_block = index->line.sections[section].end / BLOCK_BYTES;
  // An item whose own byte was cut has the position of the next byte, but may be in an earlier
  // block than that one. So the search starts a byte early.
  Block block = window.from ? BlockOfPosition(&index->cuts, window.from - 1) : (Block){0, 0};
  for (; block.start < window.to && block.number <= last_block;
       block = NextBlock(&index->cuts, block)) {
    const Bucket *bucket = FindBucket(table, block.number);
    for (const Entry *entry = bucket ? bucket->first : NULL; entry; entry = entry->next) {
      Position position = PositionInBlock(&index->cuts, block, entry->point.origin);
      if (position >= window.to)
        return NO_ID;
      uint32_t id = (uint32_t)(entry - table->entries);
      if (position >= window.from && id != except &&
          IsInRun(&index->line, section, entry->point.section))
        return id;
    }
  }
  return NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return FindEntry(index, &index->symbols, section, WindowOnLine(index, section, from, to), NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return FindEntry(index, &index->relocs, section, WindowOnLine(index, section, from, to), except);
}

// Segments need no table: the line has them in order, for a binary search.
ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  Window window = WindowOnLine(index, section, from, to);
  Origin origin = OriginOf(&index->cuts, window.from);
  SectionId found = SectionFrom(&index->line, section, origin);
  if (found == NO_ID || index->line.sections[found].start <= origin)
    return found;
  return PositionOf(&index->cuts, index->line.sections[found].start) < window.to ? found : NO_ID;
}

ATPOS_HELPER Position PositionInRun(Index *index, Point point) {
  return PositionOf(&index->cuts, point.origin) -
         PositionOf(&index->cuts, StartOfRun(&index->line, point.section));
}

Position GetRelocPosition(Index *index, RelocId id) {
  return PositionInRun(index, index->relocs.entries[id].point);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionInRun(index, index->targets[id]);
}

ATPOS_HELPER Table NewTable(uint32_t items, Position bytes) {
  uint32_t buckets = items < BlocksFor(bytes) ? items : (uint32_t)BlocksFor(bytes);
  return (Table){.entries = NEW_ARRAY(Entry, items), .unused = NEW_ARRAY(Bucket, buckets)};
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->line.sections = NEW_ARRAY(Stretch, size.sections);
  index->cuts = NewFenwick(size.bytes);
  index->symbols = NewTable(size.symbols, size.bytes);
  index->relocs = NewTable(size.relocs, size.bytes);
  index->targets = NEW_ARRAY(Point, size.relocs);
  return index;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  ExtendLine(&index->line, id, size, gap);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  AddEntry(&index->symbols, id, PointOf(&index->line, place));
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  AddEntry(&index->relocs, id, PointOf(&index->line, place));
  index->targets[id] = PointOf(&index->line, target);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  CutBytes(&index->cuts, WindowOnLine(index, section, from, to).from, to - from);
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  JoinRuns(&index->line, front, back);
}
