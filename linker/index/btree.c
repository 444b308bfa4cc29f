// tree.c's tree, shaped for the cache: a B+ tree with lazy shifts, whose nodes are cache lines.
#include "linker/index/parts/hashed_names.h"
#include "linker/index/parts/line.h"
#include "linker/index/parts/wide_tree.h"

const BackEnd back_end = {
    .description = "The same tree shaped for the cache: a node is 16 offsets in one cache line.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "tree",
    .fixed_functions = "FindRelocAtPos FindSymbolAtPos FindSegmentAtPos GetRelocPosition "
                       "GetTargetPosition InsertReloc InsertSymbol CutRange",
};

// A segment is two items, its bounds: segment s starts at the id 2s and ends at the id 2s + 1.
typedef enum { SYMBOLS, RELOCS, TARGETS, BOUNDS, KIND_COUNT } Kind;

// What has been inserted, until the trees are built from it.
typedef struct {
  Origin *origins; // by id
  uint32_t count;
} Inserted;

// Where a merged section lies on the line now.
typedef struct {
  SectionId section;
  Position start;
  Position end;
} Span;

struct Index {
  Line line;
  Inserted inserted[KIND_COUNT];
  bool is_built;
  WideTree trees[KIND_COUNT];
  Span recent; // the section that was last asked about
};

static const Span no_span = {.section = NO_ID};

// ---- Filling ---------------------------------------------------------------------------------

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->line.sections = NEW_ARRAY(Stretch, size.sections);
  index->inserted[SYMBOLS].origins = NEW_ARRAY(Origin, size.symbols);
  index->inserted[RELOCS].origins = NEW_ARRAY(Origin, size.relocs);
  index->inserted[TARGETS].origins = NEW_ARRAY(Origin, size.relocs);
  index->inserted[BOUNDS].origins = NEW_ARRAY(Origin, 2 * (size_t)size.sections);
  index->recent = no_span;
  return index;
}

// Ids come in order, so the next place in the array is the item's. A target that does not exist
// lands on origin 0, in front of every section, where nothing disturbs it.
ATPOS_HELPER void InsertItem(Index *index, Kind kind, Location place) {
  Inserted *inserted = &index->inserted[kind];
  inserted->origins[inserted->count++] = PointOf(&index->line, place).origin;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  ExtendLine(&index->line, id, size, /* the spacer */ 1 + gap);
  InsertItem(index, BOUNDS, (Location){id, 0});
  InsertItem(index, BOUNDS, (Location){id, size});
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)id;
  (void)name;
  InsertItem(index, SYMBOLS, place);
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  (void)id;
  InsertItem(index, RELOCS, place);
  InsertItem(index, TARGETS, target);
}

ATPOS_NAMED static void BuildTrees(Index *index) {
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    index->trees[kind] = BuildWideTree(index->inserted[kind].origins, index->inserted[kind].count);
  index->is_built = true;
}

// ---- Between a section and the line ----------------------------------------------------------

// Every question and every change begins here, so the first of them builds the trees.
ATPOS_HELPER Position PositionOnLine(Index *index, Kind kind, uint32_t id) {
  if (!index->is_built)
    BuildTrees(index);
  return PositionOfRank(&index->trees[kind], index->trees[kind].ranks[id]);
}

ATPOS_HELPER Position StartOfSegment(Index *index, SectionId segment) {
  return PositionOnLine(index, BOUNDS, 2 * segment);
}

ATPOS_HELPER Position EndOfSegment(Index *index, SectionId segment) {
  return PositionOnLine(index, BOUNDS, 2 * segment + 1);
}

// A merged section has the id of its last segment.
ATPOS_HELPER Span SpanOf(Index *index, SectionId section) {
  if (index->recent.section != section)
    index->recent = (Span){section, StartOfSegment(index, index->line.sections[section].first),
                           EndOfSegment(index, section)};
  return index->recent;
}

// The merged section that holds an item: that of the last bound at or in front of it.
ATPOS_HELPER Span SpanAround(Index *index, Position position) {
  if (index->recent.start <= position && position <= index->recent.end)
    return index->recent;
  WideTree *bounds = &index->trees[BOUNDS];
  SectionId segment = bounds->ids[FirstRankFrom(bounds, position + 1) - 1] / 2;
  return SpanOf(index, RunOf(&index->line, segment));
}

// The window may reach past the section, but must not show the next one. An item may lie at the
// section's very end.
ATPOS_HELPER Window WindowOnLine(Index *index, SectionId section, Position from, Position to) {
  Span span = SpanOf(index, section);
  Position limit = span.end - span.start + 1;
  return (Window){span.start + (from < limit ? from : limit),
                  span.start + (to < limit ? to : limit)};
}

// ---- Asking ----------------------------------------------------------------------------------

ATPOS_HELPER uint32_t FindItem(WideTree *tree, Window window, uint32_t except) {
  for (Rank rank = FirstRankFrom(tree, window.from); PositionOfRank(tree, rank) < window.to; rank++)
    if (tree->ids[rank] != except)
      return tree->ids[rank];
  return NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return FindItem(&index->trees[SYMBOLS], WindowOnLine(index, section, from, to), NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return FindItem(&index->trees[RELOCS], WindowOnLine(index, section, from, to), except);
}

// If the first bound behind the window's start is an end, the window starts inside that segment.
// Otherwise it starts in a gap, and the answer is the first segment in it that is not empty.
ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  Window window = WindowOnLine(index, section, from, to);
  if (window.from == window.to)
    return NO_ID;
  WideTree *bounds = &index->trees[BOUNDS];
  Rank rank = FirstRankFrom(bounds, window.from + 1);
  if (bounds->ids[rank] % 2 == 1)
    return bounds->ids[rank] / 2;
  for (; PositionOfRank(bounds, rank) < window.to; rank += 2)
    if (PositionOfRank(bounds, rank) < PositionOfRank(bounds, rank + 1))
      return bounds->ids[rank] / 2;
  return NO_ID;
}

ATPOS_HELPER Position PositionInSection(Index *index, Kind kind, uint32_t id) {
  Position position = PositionOnLine(index, kind, id);
  return position - SpanAround(index, position).start;
}

Position GetRelocPosition(Index *index, RelocId id) {
  return PositionInSection(index, RELOCS, id);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionInSection(index, TARGETS, id);
}

// ---- Changing --------------------------------------------------------------------------------

ATPOS_HELPER void CutLine(Index *index, Position from, Position count) {
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    CutWideTree(&index->trees[kind], from, count);
  index->recent = no_span;
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  CutLine(index, SpanOf(index, section).start + from, to - from);
}

// Only the spacer keeps the two apart.
ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  CutLine(index, EndOfSegment(index, front), 1);
  JoinRuns(&index->line, front, back);
}
