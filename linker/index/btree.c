// btree: tree.c's tree, shaped for the cache.
//
// The job, from <atpos/index.h>: a section of a program is a run of bytes with items on it, such as
// symbols. The linker asks which item comes first in a window of positions. It also cuts bytes out,
// and joins sections, and both of those move items.
//
// tree.c does all that in O(log n): a node holds an offset from its parent, so one write shifts a
// subtree. This file is no better in O(), and yet is several times as fast. Memory comes to the
// processor in *cache lines* of 64 bytes, and a line that is not in the cache costs as much as tens
// or hundreds of instructions. A binary tree of 60,000 items is 16 levels deep. Each level is
// another line, which cannot be fetched until the one before has said where it is.
//
// So here a node is one full line: 16 offsets, and nothing else. The same items are 4 levels deep,
// and the tree has 12 bytes for each, not 40. All items are in the leaves, as in any B+ tree. An
// entry above them stands for a node, and has the place of that node's first item. Here are seven
// symbols, in nodes of four, without the two false items that parts/wide_tree.h puts at the ends. A
// star marks each offset that the cut changes:
//
//   before            root                     [ 4  30 ]
//                     leaves    [ A +0  B +6  C +16  D +22 ]    [ E +0  F +8  G +14 ]
//                     positions     4     10     20     26          30    38     44
//
//   [12, 16) is cut   root                     [ 4  *26 ]
//                     leaves    [ A +0  B +6  C *+12 D *+18 ]   [ E +0  F +8  G +14 ]
//                     positions     4     10     16     22          26    34     40
//
// What comes first from 20 on, after the cut? In the root, the last entry below 20 is 4. In that
// leaf, the last offset below 20 - 4 is C's. So the answer is the item after C.
//
// The nodes can do without pointers because the tree never changes its shape. All items are
// inserted before the first question, so it is built once, from sorted items (parts/wide_tree.h).
// A cut keeps their order. And no trees are ever joined, because all sections lie end to end on one
// line (parts/line.h), with four trees for all of it: of symbols, of relocations, of their targets,
// and of the bounds of segments. An item may lie at the very end of a section, so a *spacer* of one
// byte keeps it apart from the next section's items. A join just cuts the spacer out:
//
//   before     | section 0 | spacer | gap | section 1 |
//   after      | segment 0 | gap | segment 1 |
//
// Tuning is guesswork until it is measured. Each piece was taken out by itself, and the link of
// `atpos gen --scale 1` then took this many times as long (docs/case-study.md has the method):
//
//   2.1   nodes of 16, against nodes of 2                               WIDTH
//   1.5   remember where the last section lies on the line              recent_section
//   1.4   start in the leaf of the last search, as cursor.c would       Finger
//   1.2   sort by radix, against qsort                                  parts/radix_sort.h
//   1.1   count the small entries, against stopping at the first large  LastSlotBelow
//   1.1   remember the last segment                                     recent_segment
//   1.0   prefetch targets; 1.1 at scale 10, which outgrows the cache   GetRelocPosition
//   1.0   start each node on a cache line; no gain could be measured    NewLevel
//   3.7   all of these at once, which is about the time of tree.c
//
//   find, position, join        O(log n)
//   cut                         O(log n), and that again for each item inside it
//   insert                      O(1), and O(n) once to build the trees
//   name                        O(1)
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

// By how many relocations a prefetch is early: their visits should outlast a load from memory.
enum { PREFETCH_AHEAD = 16 };

// What has been inserted, until the trees are built from it.
typedef struct {
  Origin *origins; // by id
  uint32_t count;
} Inserted;

// Where a merged section or a segment lies on the line now.
typedef struct {
  SectionId id;
  Position start;
  Position end;
} Extent;

struct Index {
  Line line;
  Inserted inserted[KIND_COUNT];
  bool is_built;
  WideTree trees[KIND_COUNT];
  Extent recent_section; // the last one asked about; a cut forgets it
  Extent recent_segment; // the last one found; likewise
};

static const Extent nowhere = {.id = NO_ID};

// ---- Filling ---------------------------------------------------------------------------------

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->line.sections = NEW_ARRAY(Stretch, size.sections);
  index->inserted[SYMBOLS].origins = NEW_ARRAY(Origin, size.symbols);
  index->inserted[RELOCS].origins = NEW_ARRAY(Origin, size.relocs);
  index->inserted[TARGETS].origins = NEW_ARRAY(Origin, size.relocs);
  index->inserted[BOUNDS].origins = NEW_ARRAY(Origin, 2 * (size_t)size.sections);
  index->recent_section = nowhere;
  return index;
}

// Ids come in order, so the next place in the array is the item's. A target that does not exist
// lands on origin 0, before every section, where nothing disturbs it.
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

// The first question or change always comes through here, as no section is recent yet.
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

// A merged section has the id of its last segment, and the line knows its first.
static void RememberSection(Index *index, SectionId section) {
  SectionId first = index->line.sections[section].first;
  index->recent_section =
      (Extent){section, StartOfSegment(index, first), EndOfSegment(index, section)};
}

ATPOS_HELPER Extent ExtentOf(Index *index, SectionId section) {
  if (index->recent_section.id != section)
    RememberSection(index, section);
  return index->recent_section;
}

// The merged section that holds an item: that of the last bound at or before it.
ATPOS_HELPER Extent ExtentAround(Index *index, Position position) {
  if (index->recent_section.start <= position && position <= index->recent_section.end)
    return index->recent_section;
  WideTree *bounds = &index->trees[BOUNDS];
  SectionId segment = bounds->ids[FirstRankFrom(bounds, position + 1) - 1] / 2;
  return ExtentOf(index, RunOf(&index->line, segment));
}

// The linker counts from the start of a section, and the trees from the start of the line. The
// window stops with the section, at whose very end an item may still lie.
ATPOS_HELPER Window WindowOnLine(Index *index, SectionId section, Position from, Position to) {
  Extent extent = ExtentOf(index, section);
  Position limit = extent.end - extent.start + 1;
  return (Window){extent.start + (from < limit ? from : limit),
                  extent.start + (to < limit ? to : limit)};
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

// If the first bound after the window's start is an end, the window starts inside that segment.
// Otherwise it starts in a gap, and empty segments may have to be passed over.
ATPOS_HELPER Extent FindSegment(WideTree *bounds, Window window) {
  Rank rank = FirstRankFrom(bounds, window.from + 1);
  bool is_inside_segment = bounds->ids[rank] % 2 == 1;
  for (rank -= is_inside_segment; PositionOfRank(bounds, rank) < window.to; rank += 2) {
    Extent extent = {bounds->ids[rank] / 2, PositionOfRank(bounds, rank),
                     PositionOfRank(bounds, rank + 1)};
    if (extent.start < extent.end)
      return extent;
  }
  return nowhere;
}

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  Window window = WindowOnLine(index, section, from, to);
  if (window.from == window.to)
    return NO_ID;
  bool starts_in_recent =
      index->recent_segment.start <= window.from && window.from < index->recent_segment.end;
  if (!starts_in_recent)
    index->recent_segment = FindSegment(&index->trees[BOUNDS], window);
  return index->recent_segment.id;
}

ATPOS_HELPER Position PositionInSection(Index *index, Kind kind, uint32_t id) {
  Position position = PositionOnLine(index, kind, id);
  return position - ExtentAround(index, position).start;
}

// A sweep takes the relocations in the order of their ids, but their targets lie anywhere. So this
// has the processor fetch a later one's leaf now, in case the sweep asks for it.
Position GetRelocPosition(Index *index, RelocId id) {
  Position position = PositionInSection(index, RELOCS, id);
  const WideTree *targets = &index->trees[TARGETS];
  if (id + PREFETCH_AHEAD < index->inserted[TARGETS].count)
    __builtin_prefetch(&targets->levels[0][targets->ranks[id + PREFETCH_AHEAD]]);
  return position;
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionInSection(index, TARGETS, id);
}

// ---- Changing --------------------------------------------------------------------------------

ATPOS_HELPER void CutLine(Index *index, Position from, Position count) {
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    CutWideTree(&index->trees[kind], from, count);
  index->recent_section = index->recent_segment = nowhere;
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  CutLine(index, ExtentOf(index, section).start + from, to - from);
}

// Only the spacer keeps the two apart.
ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  CutLine(index, EndOfSegment(index, front), 1);
  JoinRuns(&index->line, front, back);
}
