// Flat arrays and prefix sums, for a linker that has stopped repeating its work.
//
// Like hash, this keeps each item at its origin and translates through the cuts. But where a
// Fenwick tree pays O(log n) for every cut and every query, plain prefix sums answer in O(1) and go
// stale behind a cut. That suits the pending schedule, which asks all its questions and then makes
// all its cuts from right to left: the sums are redone once a round.
//
// Invariant: the sums are right up to the block `summed`.
//
//   insert, join   O(1)
//   position       O(1), after O(n) for the first query behind a new cut
//   cut            O(distance to the left of the last cut); the worst case is left to right
//   find           O(log n) after a sort, or O(n) for a segment; the pending schedule never asks
#include "linker/index/parts/line.h"
#include "linker/index/parts/probed_names.h"
#include "linker/support/cut_map.h"

const BackEnd back_end = {
    .description =
        "Flat arrays and prefix sums, visiting only what can still shrink, on all cores.",
    .schedule = SCHEDULE_PENDING,
    .uses_threads = true,
    .builds_on = "btree",
    .fixed_functions = "InsertReloc JoinSections CutRange GetRelocPosition GetTargetPosition "
                       "ResolveLocation DefineName",
};

typedef struct {
  Point *points;    // by id
  uint32_t *sorted; // the ids in the index's order; NULL until someone needs them
  uint32_t count;
} Items;

struct Index {
  Line line;
  CutBlock *cuts;
  uint32_t last_block;
  uint32_t summed;
  Items symbols;
  Items relocs;
  Point *targets;
};

ATPOS_HELPER void SumAllCuts(Index *index) {
  SumCuts(index->cuts, index->summed, index->last_block);
  index->summed = index->last_block;
}

ATPOS_HELPER Position PositionOf(Index *index, Origin origin) {
  if (origin / BLOCK_BYTES > index->summed)
    SumAllCuts(index);
  return OffsetAfterCuts(index->cuts, origin);
}

ATPOS_HELPER Position StartOfBlock(const Index *index, uint32_t block) {
  return block * BLOCK_BYTES - index->cuts[block].before;
}

// Where the byte now at `position` came from.
ATPOS_HELPER Origin OriginOf(Index *index, Position position) {
  uint32_t block = index->summed;
  if (position >= StartOfBlock(index, block) + BLOCK_BYTES - CountBits(index->cuts[block].cut)) {
    SumAllCuts(index);
    block = index->last_block;
  }
  while (StartOfBlock(index, block) > position)
    block--;
  return block * BLOCK_BYTES +
         SelectRemaining(index->cuts[block].cut, position - StartOfBlock(index, block));
}

ATPOS_HELPER Position PositionInRun(Index *index, Point point) {
  return PositionOf(index, point.origin) -
         PositionOf(index, StartOfRun(&index->line, point.section));
}

Position GetRelocPosition(Index *index, RelocId id) {
  return PositionInRun(index, index->relocs.points[id]);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionInRun(index, index->targets[id]);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  Position start = PositionOf(index, StartOfRun(&index->line, section));
  Origin origin = OriginOf(index, start + from);
  index->summed = origin / BLOCK_BYTES;
  for (Position count = to - from; count > 0; origin++) {
    count -= !IsCut(index->cuts, origin);
    MarkCut(index->cuts, origin, origin + 1);
  }
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  JoinRuns(&index->line, front, back);
}

ATPOS_HELPER int CompareIds(const void *left, const void *right, void *context) {
  uint32_t left_id = *(const uint32_t *)left;
  uint32_t right_id = *(const uint32_t *)right;
  const Point *points = context;
  if (ComesBefore(points[left_id], points[right_id]))
    return -1;
  return ComesBefore(points[right_id], points[left_id]) || left_id > right_id ? 1 : -1;
}

static void SortItems(Items *items) {
  items->sorted = NEW_ARRAY(uint32_t, items->count);
  for (uint32_t id = 0; id < items->count; id++)
    items->sorted[id] = id;
  qsort_r(items->sorted, items->count, sizeof(uint32_t), CompareIds, items->points);
}

ATPOS_HELPER uint32_t FindItem(Index *index, Items *items, SectionId section, Position from,
                               Position to, uint32_t except) {
  if (!items->sorted)
    SortItems(items);
  Position start = PositionOf(index, StartOfRun(&index->line, section));
  uint32_t low = 0;
  for (uint32_t high = items->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (PositionOf(index, items->points[items->sorted[middle]].origin) >= start + from)
      high = middle;
    else
      low = middle + 1;
  }
  for (; low < items->count; low++) {
    uint32_t id = items->sorted[low];
    Point point = items->points[id];
    if (point.section > section || PositionOf(index, point.origin) >= start + to)
      break;
    if (id != except && IsInRun(&index->line, section, point.section))
      return id;
  }
  return NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return FindItem(index, &index->symbols, section, from, to, NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return FindItem(index, &index->relocs, section, from, to, except);
}

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  Position start = PositionOf(index, StartOfRun(&index->line, section));
  SectionId found = SectionFrom(&index->line, section, OriginOf(index, start + from));
  if (found == NO_ID || PositionOf(index, index->line.sections[found].start) >= start + to)
    return NO_ID;
  return found;
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->line.sections = NEW_ARRAY(Stretch, size.sections);
  index->cuts = NEW_ARRAY(CutBlock, BlocksFor(size.bytes));
  index->last_block = BlocksFor(size.bytes) - 1;
  index->symbols.points = NEW_ARRAY(Point, size.symbols);
  index->relocs.points = NEW_ARRAY(Point, size.relocs);
  index->targets = NEW_ARRAY(Point, size.relocs);
  return index;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  ExtendLine(&index->line, id, size, gap);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  index->symbols.points[id] = PointOf(&index->line, place);
  index->symbols.count++;
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  index->relocs.points[id] = PointOf(&index->line, place);
  index->relocs.count++;
  index->targets[id] = PointOf(&index->line, target);
}
