// Flat arrays, for a linker that has stopped asking what lies where.
//
// The other back ends file every symbol and relocation by position, so that a sweep can search for
// them. The pending schedule (relax/pending.c) never searches. It asks only where a jump that could
// shrink is now and where its target is, and it cuts. So this back end files nothing. It lays all
// sections end to end on one line, and notes each item's origin: its place on that line before any
// cut. Origins never change. What changes is a map of the bytes that are gone, which translates an
// origin into a position when someone asks:
//
//     origin        0 1 2 3 4 5 6 7 8 9          relocs[0] = 1     targets[0] = 8
//     bytes         a b c d e f g h i j          position    1                  8
//
//     after cutting the positions [2, 6)
//     gone          . . x x x x . . . .          relocs[0] = 1     targets[0] = 8
//     position      0 1         2 3 4 5          position    1                  4
//
// hash does the same with a Fenwick tree, which takes a step for each set bit of a block's number.
// Here the sums lie in a few plain arrays (stacked_sums.h), and a translation is one load from
// each. Names are in a plain array too (probed_names.h).
//
// A search is still possible, as --schedule sweep needs one. The first search sorts the items by
// origin, an order that no cut changes. Each search is then a binary one.
//
//   insert, join    O(1)
//   position, cut   O(log n), where the logarithm is to base 16
//   find            O(log n) translations
#include "linker/index/parts/line.h"
#include "linker/index/parts/probed_names.h"
#include "linker/index/parts/stacked_sums.h"

const BackEnd back_end = {
    .description = "Flat arrays and stacked prefix sums, with nothing filed by position.",
    .schedule = SCHEDULE_PENDING,
    .uses_threads = true,
    .builds_on = "btree",
    .fixed_functions = "InsertReloc JoinSections CutRange GetRelocPosition GetTargetPosition "
                       "ResolveLocation DefineName",
};

typedef struct {
  Point *points;    // by id
  uint32_t *sorted; // the ids in the index's order; NULL until someone searches
  uint32_t count;
} Items;

// A merged section, and where it starts on the line. Its own cuts do not move that.
typedef struct {
  SectionId first;
  SectionId last;
  Position start;
} Run;

struct Index {
  Line line;
  StackedSums cuts;
  Items symbols;
  Items relocs;
  Point *targets; // by RelocId
  Run recent;     // the last one that was asked about or cut, as a schedule stays in one for long
  Origin asked; // of the last relocation whose position was asked for; the next cut is mostly there
};

static const Run no_run = {.first = NO_ID};

// Where the merged section that holds `section` starts now.
ATPOS_HELPER Position StartOf(Index *index, SectionId section) {
  if (section < index->recent.first || section > index->recent.last) {
    SectionId last = RunOf(&index->line, section);
    index->recent = (Run){index->line.sections[last].first, last,
                          PositionOf(&index->cuts, StartOfRun(&index->line, last))};
  }
  return index->recent.start;
}

ATPOS_HELPER Position PositionInRun(Index *index, Point point) {
  return PositionOf(&index->cuts, point.origin) - StartOf(index, point.section);
}

Position GetRelocPosition(Index *index, RelocId id) {
  index->asked = index->relocs.points[id].origin;
  return PositionInRun(index, index->relocs.points[id]);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionInRun(index, index->targets[id]);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  CutBytes(&index->cuts, StartOf(index, section) + from, to - from, index->asked);
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  JoinRuns(&index->line, front, back);
  index->recent = no_run;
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
  Position start = StartOf(index, section);
  uint32_t low = 0;
  for (uint32_t high = items->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (PositionOf(&index->cuts, items->points[items->sorted[middle]].origin) >= start + from)
      high = middle;
    else
      low = middle + 1;
  }
  for (; low < items->count; low++) {
    uint32_t id = items->sorted[low];
    Point point = items->points[id];
    if (point.section > section || PositionOf(&index->cuts, point.origin) >= start + to)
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
  const Stretch *sections = index->line.sections;
  Position start = StartOf(index, section);
  if (start + from >= PositionOf(&index->cuts, sections[section].end))
    return NO_ID;
  SectionId found = SectionFrom(&index->line, section, OriginOf(&index->cuts, start + from));
  if (found == NO_ID || PositionOf(&index->cuts, sections[found].start) >= start + to)
    return NO_ID;
  return found;
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->line.sections = NEW_ARRAY(Stretch, size.sections);
  index->cuts = NewStackedSums(size.bytes);
  index->symbols.points = NEW_ARRAY(Point, size.symbols);
  index->relocs.points = NEW_ARRAY(Point, size.relocs);
  index->targets = NEW_ARRAY(Point, size.relocs);
  index->recent = no_run;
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
