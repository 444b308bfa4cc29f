// A good answer to the cuts lab that is no hash table: arrays sorted by origin, and a Fenwick tree.
#include <stdlib.h>

#include "linker/index/parts/fenwick.h"
#include "linker/index/parts/hashed_names.h"

const BackEnd back_end = {.description = "Sorted arrays.", .schedule = SCHEDULE_SWEEP};

typedef struct {
  Point point;
  uint32_t id;
} Entry;

typedef struct {
  Entry *entries;
  uint32_t count;
  bool is_sorted;
} Table;

struct Index {
  Line line;
  Fenwick cuts;
  Table symbols, relocs;
  Point *places, *targets;
};

static int Compare(const void *left_entry, const void *right_entry) {
  const Entry *left = left_entry;
  const Entry *right = right_entry;
  if (ComesBefore(left->point, right->point))
    return -1;
  return ComesBefore(right->point, left->point) || left->id > right->id ? 1 : -1;
}

static Position StartOf(Index *index, SectionId section) {
  return PositionOf(&index->cuts, StartOfRun(&index->line, section));
}

static uint32_t Find(Index *index, Table *table, SectionId section, Position from, Position to,
                     uint32_t except) {
  if (!table->is_sorted)
    qsort(table->entries, table->count, sizeof(Entry), Compare);
  table->is_sorted = true;
  Position start = StartOf(index, section);
  Origin origin = start + from ? OriginOf(&index->cuts, start + from - 1) : 0;
  uint32_t low = 0;
  for (uint32_t high = table->count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (table->entries[middle].point.origin < origin)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < table->count && table->entries[low].point.section <= section; low++) {
    Entry entry = table->entries[low];
    Position position = PositionOf(&index->cuts, entry.point.origin);
    if (position >= start + to)
      break;
    if (position >= start + from && entry.id != except &&
        IsInRun(&index->line, section, entry.point.section))
      return entry.id;
  }
  return NO_ID;
}

SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return Find(index, &index->symbols, section, from, to, NO_ID);
}

RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                       RelocId except) {
  return Find(index, &index->relocs, section, from, to, except);
}

SectionId FindSegmentAtPos(Index *index, SectionId section, Position from, Position to) {
  Position start = StartOf(index, section);
  if (start + from >= PositionOf(&index->cuts, index->line.sections[section].end))
    return NO_ID;
  SectionId found = SectionFrom(&index->line, section, OriginOf(&index->cuts, start + from));
  return found != NO_ID && PositionOf(&index->cuts, index->line.sections[found].start) < start + to
             ? found
             : NO_ID;
}

static Position PositionOfPoint(Index *index, Point point) {
  return PositionOf(&index->cuts, point.origin) - StartOf(index, point.section);
}

Position GetRelocPosition(Index *index, RelocId id) {
  return PositionOfPoint(index, index->places[id]);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionOfPoint(index, index->targets[id]);
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  *index = (Index){{NEW_ARRAY(Stretch, size.sections)},
                   NewFenwick(size.bytes + BLOCK_BYTES),
                   {NEW_ARRAY(Entry, size.symbols), 0, false},
                   {NEW_ARRAY(Entry, size.relocs), 0, false},
                   NEW_ARRAY(Point, size.relocs),
                   NEW_ARRAY(Point, size.relocs)};
  return index;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  ExtendLine(&index->line, id, size, gap);
}

static void Add(Table *table, uint32_t id, Point point) {
  table->entries[table->count++] = (Entry){point, id};
  table->is_sorted = false;
}

void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  Add(&index->symbols, id, PointOf(&index->line, place));
}

void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  index->places[id] = PointOf(&index->line, place);
  index->targets[id] = PointOf(&index->line, target);
  Add(&index->relocs, id, index->places[id]);
}

void CutRange(Index *index, SectionId section, Position from, Position to) {
  CutBytes(&index->cuts, StartOf(index, section) + from, to - from);
}

void JoinSections(Index *index, SectionId front, SectionId back) {
  JoinRuns(&index->line, front, back);
}
