// Hash tables, by name and by position.
//
// Two things stand between a hash table and this job. A table has no "next", so items are filed by
// blocks of 64 bytes, and a window looks into the blocks that it touches. And a key must not
// change, while every cut changes thousands of positions: so the key is the place that an item had
// before any cut, and a Fenwick tree of the cuts translates on each query.
//
//   find       O(log n), and O(1) for each block that the window touches
//   position   O(log n)
//   cut        O(log n) a byte
//   insert, join   O(1)
#include "linker/index/parts/fenwick.h"
#include "linker/index/parts/hashed_names.h"

const BackEnd back_end = {
    .description = "Hash tables by name and by original position, with a Fenwick tree of the cuts.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "cursor",
    .fixed_functions = "CutRange AdjustLocationForRangeCut JoinSections ResolveLocation",
};

// uthash grows a table when a chain has ten entries. Block numbers hardly collide, so this one can
// afford to grow at two. A table of names could not: random hashes always collide somewhere.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 2U

typedef struct Entry {
  Point point;
  struct Entry *next; // in the same block, in the index's order
} Entry;

typedef struct {
  uint32_t block_number;
  Entry *first;
  UT_hash_handle hh;
} Bucket;

typedef struct {
  Entry *entries; // by id
  Bucket *buckets;
  Bucket *unused; // room for one a block
  Bucket *recent; // the last one found
} Table;

struct Index {
  Line line;
  Fenwick cuts;
  Table symbols;
  Table relocs;
  Point *targets;
};

// uthash picks a chain by the low bits of the hash, so the high bits are folded into them.
ATPOS_HELPER unsigned HashBlockNumber(uint32_t number) {
  return number ^ (number >> 11) ^ (number >> 22);
}

ATPOS_HELPER Bucket *FindBucket(Table *table, uint32_t block_number) {
  if (table->recent && table->recent->block_number == block_number)
    return table->recent;
  unsigned hash = HashBlockNumber(block_number);
  COUNTED_FIND(table->buckets, &block_number, sizeof block_number, hash, table->recent);
  return table->recent;
}

ATPOS_HELPER void AddEntry(Table *table, uint32_t id, Point point) {
  uint32_t block_number = point.origin / BLOCK_BYTES;
  Bucket *bucket = FindBucket(table, block_number);
  if (!bucket) {
    bucket = table->recent = table->unused++;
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

ATPOS_HELPER Window WindowOnLine(Index *index, SectionId section, Position from, Position to) {
  Position start = PositionOf(&index->cuts, StartOfRun(&index->line, section));
  Position end = PositionOf(&index->cuts, index->line.sections[section].end) + 1;
  return (Window){start + from, start + to < end ? start + to : end};
}

ATPOS_HELPER uint32_t FindEntry(Index *index, Table *table, SectionId section, Window window,
                                uint32_t except) {
  if (window.from >= window.to)
    return NO_ID;
  // An item whose own byte was cut has the position of the next byte, but may be in an earlier
  // block than that one. So the search starts a byte early.
  Block block = window.from ? BlockOfPosition(&index->cuts, window.from - 1) : (Block){0, 0};
  for (; block.start < window.to; block = NextBlock(&index->cuts, block)) {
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

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  Window window = WindowOnLine(index, section, from, to);
  if (window.from >= window.to)
    return NO_ID;
  Origin origin = OriginOf(&index->cuts, window.from);
  SectionId found = SectionFrom(&index->line, section, origin);
  if (found == NO_ID || index->line.sections[found].start <= origin)
    return found;
  return PositionOf(&index->cuts, index->line.sections[found].start) < window.to ? found : NO_ID;
}

ATPOS_HELPER Position PositionInRun(Index *index, Point point) {
  index->cuts.recent = BlockOfOrigin(&index->cuts, point.origin);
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
