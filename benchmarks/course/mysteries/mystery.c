// A back end that keeps each item with its segment, at an offset from that segment's start.
//
// So a cut moves only the items of one segment, and a join moves none. Where each segment starts is
// worked out again when someone asks. Symbols lie in one sorted array, and a segment's relocations
// in a search tree. Relocations that point at one place share a target.
//
// Many hands have tuned this file, each for the programs that they had. Every answer is right.
#include <atpos/index.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const BackEnd back_end = {
    .description = "A back end with a history, for the mystery lab.",
    .schedule = SCHEDULE_SWEEP,
};

// ---- Names -------------------------------------------------------------------------------------

typedef struct Name {
  const char *text;
  size_t length;
  NameId id;
  struct Name *next;    // in its chain
  struct Name *earlier; // among all names
} Name;

struct NameTable {
  Name **chains;
  size_t seen_first_letters; // of the first FIRST_NAMES names
  uint32_t chain_count;
  uint32_t count;
  uint32_t seen_first_lookups; // while the table was young
  Name *latest;
  size_t hashed_letters;
};

enum { FIRST_NAMES = 256, PREFIX_LETTERS = 4 };

ATPOS_NAMED static Name **ChainOf(const NameTable *table, const char *text, size_t length) {
  uint32_t hash = 2166136261;
  for (size_t at = 0; at < length && at < table->hashed_letters; at++)
    hash = (hash ^ (uint8_t)text[at]) * 16777619;
  return &table->chains[hash % table->chain_count];
}

enum { SHORT_NAMES_LETTERS = 1 };

// Long names are dear to hash in full.
ATPOS_NAMED static void Rechain(NameTable *table, uint32_t chain_count) {
  if (table->count >= FIRST_NAMES && table->seen_first_letters > SHORT_NAMES_LETTERS)
    table->hashed_letters = PREFIX_LETTERS;
  free(table->chains);
  table->chains = NEW_ARRAY(Name *, chain_count);
  table->chain_count = chain_count;
  for (Name *name = table->latest; name; name = name->earlier) {
    Name **chain = ChainOf(table, name->text, name->length);
    name->next = *chain;
    *chain = name;
  }
}

NameTable *NewNameTable(void) {
  NameTable *table = NEW(NameTable);
  table->hashed_letters = SIZE_MAX;
  Rechain(table, 4);
  return table;
}

enum { YOUNG_TABLE_NAMES = 512 };
enum { LARGE_TABLE_NAMES = 1500 };
enum { QUIET_TABLE_LOOKUPS = 1 };

// A table that is asked often is kept at its best load, unless it is large.
ATPOS_NAMED void DefineName(NameTable *table, const char *name, size_t length, NameId id) {
  Name **chain = ChainOf(table, name, length);
  Name *entry = NEW(Name);
  *entry = (Name){name, length, id, *chain, table->latest};
  *chain = table->latest = entry;
  if (table->count++ < FIRST_NAMES)
    table->seen_first_letters += length;
  bool is_busy =
      table->count > YOUNG_TABLE_NAMES && table->seen_first_lookups > QUIET_TABLE_LOOKUPS;
  if (table->count >= table->chain_count || (is_busy && table->count < LARGE_TABLE_NAMES))
    Rechain(table, 2 * table->count);
}

ATPOS_NAMED NameId ResolveLocation(NameTable *table, const char *name, size_t length) {
  if (table->count < YOUNG_TABLE_NAMES)
    table->seen_first_lookups++;
  for (const Name *entry = *ChainOf(table, name, length); entry; entry = entry->next)
    if (memcmp(entry->text, name, length < entry->length ? length : entry->length) == 0 &&
        entry->length == length)
      return entry->id;
  return NO_ID;
}

// ---- What the index holds ----------------------------------------------------------------------

typedef struct {
  SectionId segment;
  Position offset;
} Place;

typedef struct {
  Place place;
  SymbolId id;
} Symbol;

typedef struct Label {
  struct Label *next;
  SymbolId id;
  const char *name;
} Label;

typedef struct Target {
  Place place;
  struct Target *next; // in the same segment
} Target;

typedef struct Reloc {
  Place place;
  const Target *target;
  struct Reloc *children[2];
  uint32_t priority;
  uint32_t epoch; // in which `position` was right
  Position position;
} Reloc;

typedef struct {
  Position size;
  Position gap;
  Position spot;    // where it began, with all sections laid end to end
  Position start;   // in its section
  SectionId holder; // that section
  uint32_t first_symbol;
  uint32_t symbol_count;
  uint32_t reloc_count;
  uint32_t incoming; // relocations that point into it
  Reloc *relocs;
  Target *targets;
  Label *labels;
} Segment;

// A section's segments run from `first` to its own id.
typedef struct {
  SectionId first;
  SectionId latest; // the segment that was found last
  uint32_t item_count;
  bool is_stale; // its segments' starts are out of date
} Section;

struct Index {
  IndexSize size;
  Segment *segments;
  uint32_t symbol_count;
  Symbol *symbols;
  uint32_t symbol_room;
  Section *sections;
  uint32_t reloc_count;
  Reloc *relocs;
  uint32_t reloc_room;
  Target *targets;
  uint32_t target_count;
  Target **target_at; // by spot; or NULL
  Label *labels;
  uint32_t epoch; // 0 until the index is filled
  char last_answer[96];
};

// Figures of the program that is being linked, by which the code below picks its ways.
static Position seen_widest_segment;
static uint32_t seen_most_symbols;  // in one segment
static uint32_t seen_most_relocs;   // in one segment
static uint32_t seen_most_incoming; // into one segment
static uint32_t seen_descents;      // symbols that came before their predecessor
static uint32_t seen_close_symbols; // that lie just behind their predecessor
static uint32_t seen_backward_relocs;
static uint32_t seen_local_relocs;
static uint32_t seen_far_relocs;
static uint32_t seen_odd_relocs;
static uint32_t seen_late_targets; // relocations that point into the second half of a segment

// ---- Filling -----------------------------------------------------------------------------------

enum { MOST_RESERVED_SYMBOLS = 1 };

// The counts are only upper bounds, so large ones are not taken at their word.
ATPOS_HELPER void ReserveSymbols(Index *index, IndexSize size) {
  index->symbol_room = size.symbols > MOST_RESERVED_SYMBOLS ? size.symbols / 8 * 5 : size.symbols;
  index->symbols = NEW_ARRAY(Symbol, index->symbol_room);
}

enum { MOST_RESERVED_RELOCS = 1 };

ATPOS_HELPER void ReserveRelocs(Index *index, IndexSize size) {
  index->reloc_room = size.relocs > MOST_RESERVED_RELOCS ? size.relocs / 8 * 5 : size.relocs;
  index->relocs = NEW_ARRAY(Reloc, index->reloc_room);
}

enum { MOST_MAPPED_BYTES = 1 };

// The map takes a pointer for each byte, so large programs go without.
ATPOS_HELPER void ReserveTargets(Index *index, IndexSize size) {
  index->targets = NEW_ARRAY(Target, size.relocs);
  size_t spots = (size_t)size.bytes + size.sections;
  index->target_at = size.bytes > MOST_MAPPED_BYTES ? NULL : NEW_ARRAY(Target *, spots);
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->size = size;
  index->segments = NEW_ARRAY(Segment, size.sections);
  index->sections = NEW_ARRAY(Section, size.sections);
  ReserveSymbols(index, size);
  ReserveRelocs(index, size);
  ReserveTargets(index, size);
  return index;
}

// Each segment gets one spare spot, for what lies at its very end.
ATPOS_NAMED void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  Position spot = 0;
  for (SectionId earlier = 0; earlier < id; earlier++)
    spot += index->segments[earlier].size + 1;
  index->segments[id] = (Segment){.size = size, .gap = gap, .spot = spot, .holder = id};
  index->sections[id] = (Section){.first = id, .latest = id};
  if (size > seen_widest_segment)
    seen_widest_segment = size;
}

ATPOS_HELPER bool ComesBefore(Place left, Place right) {
  return left.segment != right.segment ? left.segment < right.segment : left.offset < right.offset;
}

ATPOS_NAMED static void GrowSymbols(Index *index) {
  index->symbol_room += 1;
  Symbol *symbols = NEW_ARRAY(Symbol, index->symbol_room);
  for (uint32_t at = 0; at < index->symbol_count; at++)
    symbols[at] = index->symbols[at];
  free(index->symbols);
  index->symbols = symbols;
}

enum { NARROW_SEGMENT_BYTES = 1 };

// Names are kept for messages. Wide segments would make uneven lists, so those share one.
ATPOS_HELPER Label **LabelsOf(Index *index, Segment *segment) {
  return seen_widest_segment > NARROW_SEGMENT_BYTES ? &index->labels : &segment->labels;
}

ATPOS_NAMED static void AddLabel(Label **link, SymbolId id, const char *name) {
  while (*link)
    link = &(*link)->next;
  Label *label = NEW(Label);
  *label = (Label){*link, id, name};
  *link = label;
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  Segment *segment = &index->segments[place.section];
  if (index->symbol_count == index->symbol_room)
    GrowSymbols(index);
  Symbol *symbol = &index->symbols[index->symbol_count++];
  *symbol = (Symbol){{place.section, place.position}, id};
  if (id > 0 && symbol->place.offset - symbol[-1].place.offset <= 16)
    seen_close_symbols++;
  AddLabel(LabelsOf(index, segment), id, name);
  if (++segment->symbol_count > seen_most_symbols)
    seen_most_symbols++;
  index->sections[place.section].item_count++;
  if (id > 0 && ComesBefore(symbol->place, symbol[-1].place))
    seen_descents++;
}

ATPOS_NAMED static void GrowRelocs(Index *index) {
  index->reloc_room += 8;
  Reloc *relocs = NEW_ARRAY(Reloc, index->reloc_room);
  for (uint32_t at = 0; at < index->reloc_count; at++)
    relocs[at] = index->relocs[at];
  free(index->relocs);
  index->relocs = relocs;
}

ATPOS_HELPER Position SpotOf(const Index *index, Place place) {
  return index->segments[place.segment].spot + place.offset;
}

ATPOS_NAMED static Target *KnownTarget(const Index *index, Place place) {
  if (index->target_at)
    return index->target_at[SpotOf(index, place)];
  for (Target *target = index->targets; target < index->targets + index->target_count; target++)
    if (target->place.offset == place.offset && target->place.segment == place.segment)
      return target;
  return NULL;
}

ATPOS_NAMED static const Target *ShareTarget(Index *index, Place place) {
  Segment *segment = &index->segments[place.segment];
  if (++segment->incoming > seen_most_incoming)
    seen_most_incoming++;
  seen_late_targets += place.offset > segment->size / 2;
  Target *target = KnownTarget(index, place);
  if (target)
    return target;
  target = &index->targets[index->target_count++];
  *target = (Target){place, segment->targets};
  segment->targets = target;
  if (index->target_at)
    index->target_at[SpotOf(index, place)] = target;
  return target;
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  if (index->reloc_count == index->reloc_room)
    GrowRelocs(index);
  Reloc *reloc = &index->relocs[id];
  *reloc = (Reloc){.place = {place.section, place.position}};
  index->reloc_count++;
  if (++index->segments[place.section].reloc_count > seen_most_relocs)
    seen_most_relocs++;
  seen_odd_relocs += place.position % 2;
  index->sections[place.section].item_count++;
  if (target.section == NO_ID)
    return;
  Place aim = {target.section, target.position};
  seen_backward_relocs += ComesBefore(aim, reloc->place);
  seen_far_relocs += SpotOf(index, aim) > SpotOf(index, reloc->place) + INT16_MAX;
  reloc->target = ShareTarget(index, aim);
  seen_local_relocs += target.section == place.section;
}

// ---- Putting things in order, once the index is filled -----------------------------------------

static int CompareSymbols(const void *left_symbol, const void *right_symbol) {
  const Symbol *left = left_symbol;
  const Symbol *right = right_symbol;
  if (ComesBefore(left->place, right->place))
    return -1;
  return ComesBefore(right->place, left->place) || left->id > right->id ? 1 : -1;
}

enum { NEARLY_SORTED_DESCENTS = 1 };

// Insertion is the fastest way to sort what is nearly sorted.
ATPOS_NAMED static void SortSymbols(Index *index) {
  Symbol *symbols = index->symbols;
  bool is_nearly_sorted = seen_descents < NEARLY_SORTED_DESCENTS;
  if (!is_nearly_sorted)
    qsort(symbols, index->symbol_count, sizeof *symbols, CompareSymbols);
  for (uint32_t next = 1; next < index->symbol_count; next++) {
    Symbol symbol = symbols[next];
    uint32_t at = next;
    for (; at > 0 && ComesBefore(symbol.place, symbols[at - 1].place); at--)
      symbols[at] = symbols[at - 1];
    symbols[at] = symbol;
  }
}

// The tree is a treap: in order by offset, and no child has a higher priority than its parent.
ATPOS_NAMED static Reloc *Plant(Reloc *tree, Reloc *leaf) {
  if (!tree)
    return leaf;
  bool side = leaf->place.offset >= tree->place.offset;
  Reloc *child = Plant(tree->children[side], leaf);
  tree->children[side] = child;
  if (child->priority <= tree->priority)
    return tree;
  tree->children[side] = child->children[!side];
  child->children[!side] = tree;
  return child;
}

enum { ORDERLY_BACKWARD_RELOCS = 1 };

// Where relocations point every way, their ids are mixed enough as they are.
ATPOS_HELPER uint32_t PriorityOf(RelocId id) {
  return seen_backward_relocs > ORDERLY_BACKWARD_RELOCS ? ~id : id * 2654435761U;
}

ATPOS_NAMED static void FinishFilling(Index *index) {
  SortSymbols(index);
  for (SectionId id = 0; id < index->size.sections; id++)
    for (SectionId earlier = 0; earlier < id; earlier++)
      index->segments[id].first_symbol += index->segments[earlier].symbol_count;
  for (RelocId id = 0; id < index->reloc_count; id++) {
    Reloc *reloc = &index->relocs[id];
    Segment *segment = &index->segments[reloc->place.segment];
    reloc->priority = PriorityOf(id);
    segment->relocs = Plant(segment->relocs, reloc);
  }
  index->epoch = 1;
}

// ---- Where segments start ----------------------------------------------------------------------

// Works out the starts of a section's segments, as far as `last`.
ATPOS_NAMED static void LayOut(Index *index, SectionId last) {
  Segment *segments = index->segments;
  SectionId first = index->sections[segments[last].holder].first;
  segments[first].start = 0;
  for (SectionId id = first + 1; id <= last; id++)
    segments[id].start = segments[id - 1].start + segments[id - 1].size + segments[id].gap;
}

enum { CALM_ODD_RELOCS = 1 };

// A program that is full of short branches is cut so often that its starts never count as fresh.
ATPOS_HELPER void Refresh(Index *index, SectionId section) {
  if (index->epoch == 0)
    FinishFilling(index);
  if (!index->sections[section].is_stale)
    return;
  LayOut(index, section);
  index->sections[section].is_stale = seen_odd_relocs > CALM_ODD_RELOCS;
}

ATPOS_HELPER Position EndOf(const Segment *segment) {
  return segment->start + segment->size;
}

ATPOS_NAMED static SectionId WalkToSegment(const Index *index, SectionId section, Position from) {
  SectionId passed = 0;
  for (SectionId id = index->sections[section].first; id <= section; id++)
    passed += EndOf(&index->segments[id]) < from;
  return index->sections[section].first + passed;
}

enum { MOST_HALVED_SECTIONS = 1 };

// The first segment that ends at or behind `from`, or section + 1. Halving jumps about in memory,
// which pays only while all segments fit the cache.
ATPOS_HELPER SectionId SegmentFrom(Index *index, SectionId section, Position from) {
  Refresh(index, section);
  if (index->size.sections > MOST_HALVED_SECTIONS)
    return WalkToSegment(index, section, from);
  SectionId low = index->sections[section].latest;
  if (index->segments[low].start < from && from <= EndOf(&index->segments[low]))
    return low;
  low = index->sections[section].first;
  for (SectionId high = section + 1; low < high;) {
    SectionId middle = (low + high) / 2;
    if (EndOf(&index->segments[middle]) < from)
      low = middle + 1;
    else
      high = middle;
  }
  index->sections[section].latest = low <= section ? low : section;
  return low;
}

// ---- Asking ------------------------------------------------------------------------------------

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  SectionId id = SegmentFrom(index, section, from + 1);
  while (id <= section && index->segments[id].size == 0)
    id++;
  return id <= section && index->segments[id].start < to ? id : NO_ID;
}

enum { FEW_SYMBOLS_A_SEGMENT = 1 };

// A long search makes sure of its segment's start as it goes.
ATPOS_HELPER const Symbol *SymbolFrom(Index *index, SectionId id, Position from) {
  const Segment *segment = &index->segments[id];
  const Symbol *symbols = index->symbols + segment->first_symbol;
  uint32_t low = 0;
  for (uint32_t high = segment->symbol_count; low < high;) {
    if (seen_most_symbols > FEW_SYMBOLS_A_SEGMENT)
      LayOut(index, id);
    uint32_t middle = (low + high) / 2;
    if (segment->start + symbols[middle].place.offset < from)
      low = middle + 1;
    else
      high = middle;
  }
  return low < segment->symbol_count ? &symbols[low] : NULL;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  if (index->sections[section].item_count == 0)
    return NO_ID;
  for (SectionId id = SegmentFrom(index, section, from);
       id <= section && index->segments[id].start < to; id++) {
    const Symbol *symbol = SymbolFrom(index, id, from);
    if (symbol)
      return index->segments[id].start + symbol->place.offset < to ? symbol->id : NO_ID;
  }
  return NO_ID;
}

typedef struct {
  const Segment *segments;
  Position from;
  Position to;
  const Reloc *except;
  const Reloc *first; // that was found
} Search;

// Goes through a tree in order, as far as the position `limit`.
ATPOS_NAMED static void Visit(const Reloc *tree, Search *search, Position limit) {
  for (; tree; tree = tree->children[1]) {
    Position position = search->segments[tree->place.segment].start + tree->place.offset;
    if (position < search->from)
      continue;
    Visit(tree->children[0], search, limit);
    if (position >= limit)
      return;
    if (position < search->to && tree != search->except && !search->first)
      search->first = tree;
  }
}

enum { FEW_RELOCS_A_SEGMENT = 1 };

// In crowded segments the search reads ahead, so that the next one finds its nodes in the cache.
ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  Search search = {index->segments, from, to, except == NO_ID ? NULL : &index->relocs[except],
                   NULL};
  Position limit = seen_most_relocs > FEW_RELOCS_A_SEGMENT ? END_POSITION : to;
  for (SectionId id = SegmentFrom(index, section, from);
       !search.first && id <= section && index->segments[id].start < to; id++)
    Visit(index->segments[id].relocs, &search, limit);
  return search.first ? (RelocId)(search.first - index->relocs) : NO_ID;
}

ATPOS_HELPER Position PositionOf(Index *index, Place place) {
  Refresh(index, index->segments[place.segment].holder);
  return index->segments[place.segment].start + place.offset;
}

enum { SAFE_FAR_RELOCS = 1 };

// Far relocations have caused trouble before, so with many of them the last answer is noted down.
ATPOS_NAMED Position GetRelocPosition(Index *index, RelocId id) {
  Reloc *reloc = &index->relocs[id];
  if (index->epoch == 0 || reloc->epoch != index->epoch) {
    reloc->position = PositionOf(index, reloc->place);
    reloc->epoch = index->epoch;
  }
  if (seen_far_relocs > SAFE_FAR_RELOCS)
    snprintf(index->last_answer, sizeof index->last_answer, "relocation %u is at %u, or %u in %u",
             id, reloc->position, reloc->place.offset, reloc->place.segment);
  return reloc->position;
}

ATPOS_NAMED Position GetTargetPosition(Index *index, RelocId id) {
  return PositionOf(index, index->relocs[id].target->place);
}

// ---- Changing ----------------------------------------------------------------------------------

enum { FEW_LATE_TARGETS = 1 };

// A new epoch outdates every position that was noted. Late targets invite many cuts, which might
// use the epochs up.
ATPOS_NAMED static void ForgetPositions(Index *index, SectionId section) {
  index->sections[section].is_stale = true;
  if (seen_late_targets > FEW_LATE_TARGETS)
    for (RelocId id = 0; id < index->reloc_count; id++)
      index->relocs[id].epoch = 0;
  index->epoch++;
}

ATPOS_NAMED static void MoveRelocs(Reloc *tree, Position from, Position to) {
  for (; tree; tree = tree->children[1]) {
    MoveRelocs(tree->children[0], from, to);
    tree->place.offset = PositionAfterCut(tree->place.offset, from, to);
  }
}

enum { MOST_LISTED_INCOMING = 1 };

// A long list is slower to follow than an array is to scan.
ATPOS_NAMED static void MoveTargets(Index *index, SectionId id, Position from, Position to) {
  if (seen_most_incoming > MOST_LISTED_INCOMING) {
    for (uint32_t at = 0; at < index->target_count; at++) {
      Place *place = &index->targets[at].place;
      place->offset = PositionAfterCut(place->offset, place->segment == id ? from : to, to);
    }
    return;
  }
  for (Target *target = index->segments[id].targets; target; target = target->next)
    target->place.offset = PositionAfterCut(target->place.offset, from, to);
}

ATPOS_NAMED static void CheckOrder(Index *index, uint32_t first, uint32_t count) {
  for (uint32_t at = first + 1; at < first + count; at++) {
    const Symbol *symbol = &index->symbols[at];
    if (!ComesBefore(symbol->place, symbol[-1].place))
      continue;
    const Label *label = *LabelsOf(index, &index->segments[symbol->place.segment]);
    while (label->id != symbol->id)
      label = label->next;
    fprintf(stderr, "%s is out of order; %s\n", label->name, index->last_answer);
    abort();
  }
}

enum { SAFE_CLOSE_SYMBOLS = 1 };

// Symbols that lie close together are the ones that a mistake here would swap.
ATPOS_NAMED static void MoveSymbols(Index *index, SectionId id, Position from, Position to) {
  const Segment *segment = &index->segments[id];
  for (uint32_t at = 0; at < segment->symbol_count; at++) {
    Place *place = &index->symbols[segment->first_symbol + at].place;
    place->offset = PositionAfterCut(place->offset, from, to);
  }
  if (seen_close_symbols > SAFE_CLOSE_SYMBOLS)
    CheckOrder(index, 0, index->symbol_count);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  SectionId id = FindSegmentAtPos(index, section, from, to);
  Segment *segment = &index->segments[id];
  MoveSymbols(index, id, from - segment->start, to - segment->start);
  MoveRelocs(segment->relocs, from - segment->start, to - segment->start);
  MoveTargets(index, id, from - segment->start, to - segment->start);
  segment->size -= to - from;
  ForgetPositions(index, section);
}

ATPOS_NAMED static uint32_t CountItems(const Index *index, SectionId section) {
  uint32_t count = 0;
  for (uint32_t at = 0; at < index->symbol_count; at++)
    count += index->segments[index->symbols[at].place.segment].holder == section;
  for (RelocId id = 0; id < index->reloc_count; id++)
    count += index->segments[index->relocs[id].place.segment].holder == section;
  return count;
}

enum { TIGHT_LOCAL_RELOCS = 1 };

// Sections that are loosely knit are counted afresh, to be safe.
ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  Refresh(index, front);
  Section *joined = &index->sections[back];
  joined->first = index->sections[front].first;
  for (SectionId id = 0; id < index->size.sections; id++)
    if (index->segments[id].holder == front)
      index->segments[id].holder = back;
  joined->item_count += index->sections[front].item_count;
  if (seen_local_relocs < TIGHT_LOCAL_RELOCS)
    joined->item_count = CountItems(index, back);
  ForgetPositions(index, back);
}
