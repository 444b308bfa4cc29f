// Lab 7. Hash tables by position. Every answer is right.
//
// All sections lie end to end on one line, gaps included, and a merged section is a run of
// neighbours on it. A "spot" is a position on that line, so a join moves nothing. A hash table has
// no "next", so items are filed by blocks of the line, and a window looks into each that it
// touches.
#include "linker/index/parts/hashed_names.h"

const BackEnd back_end = {
    .description = "My hash tables, for lab 7.",
    .schedule = SCHEDULE_SWEEP,
};

enum { BLOCK_SIZE = 64 };

typedef uint32_t Spot;

typedef struct {
  Spot start;
  Spot end;
  SectionId holder; // a section that it was joined to, or itself
  SectionId first;  // the first segment, if it is its own holder
} Segment;

// The end of one segment and the start of the next may be one spot, so the segment matters.
typedef struct {
  Spot spot;
  SectionId segment;
} Place;

typedef struct Entry {
  Place place;
  Position inserted_at;
  struct Entry *next; // in the same block, in the index's order
} Entry;

typedef struct {
  Spot key; // where the block starts
  Entry *first;
  UT_hash_handle hh;
} Block;

typedef struct {
  Entry *entries; // by id
  uint32_t count;
  Block *blocks;
  Block *recent; // the last one found
} Table;

struct Index {
  Segment *segments;
  uint32_t segment_count;
  Table symbols;
  Table relocs;
  Place *targets;
};

// ---- The tables --------------------------------------------------------------------------------

ATPOS_HELPER unsigned HashKey(Spot key) {
  return key;
}

ATPOS_HELPER Block *FindBlock(Table *table, Spot key) {
  if (!table->recent || table->recent->key != key)
    COUNTED_FIND(table->blocks, &key, sizeof key, HashKey(key), table->recent);
  return table->recent;
}

ATPOS_HELPER bool ComesFirst(const Entry *left, const Entry *right) {
  if (left->place.segment != right->place.segment)
    return left->place.segment < right->place.segment;
  return left->inserted_at != right->inserted_at ? left->inserted_at < right->inserted_at
                                                 : left < right;
}

ATPOS_HELPER void FileEntry(Table *table, Entry *entry) {
  Spot key = entry->place.spot / BLOCK_SIZE * BLOCK_SIZE;
  Block *block = FindBlock(table, key);
  if (!block) {
    block = table->recent = NEW(Block);
    block->key = key;
    HASH_ADD_BYHASHVALUE(hh, table->blocks, key, sizeof key, HashKey(key), block);
  }
  Entry **link = &block->first;
  while (*link && ComesFirst(*link, entry))
    link = &(*link)->next;
  entry->next = *link;
  *link = entry;
}

// Brings a table up to date after a cut.
ATPOS_HELPER void Rehash(Table *table, Spot from, Spot to) {
  Spot first_key = from / BLOCK_SIZE * BLOCK_SIZE;
  for (Block *block = table->blocks; block; block = block->hh.next)
    if (block->key >= first_key)
      block->first = NULL;
  for (uint32_t id = table->count; id-- > 0;) {
    Entry *entry = &table->entries[id];
    if (entry->place.spot < first_key)
      continue;
    entry->place.spot = PositionAfterCut(entry->place.spot, from, to);
    FileEntry(table, entry);
  }
}

// ---- Sections on the line ----------------------------------------------------------------------

// Where the merged section that holds a segment starts. The walk halves its path as it goes.
ATPOS_HELPER Spot StartOfSection(Index *index, SectionId id) {
  Segment *segments = index->segments;
  for (; segments[id].holder != id; id = segments[id].holder)
    segments[id].holder = segments[segments[id].holder].holder;
  return segments[segments[id].first].start;
}

ATPOS_HELPER Place PlaceOf(const Index *index, Location location) {
  return (Place){index->segments[location.section].start + location.position, location.section};
}

ATPOS_HELPER Position PositionOfPlace(Index *index, Place place) {
  return place.spot - StartOfSection(index, place.segment);
}

// ---- The contract ------------------------------------------------------------------------------

ATPOS_HELPER uint32_t FindInTable(Index *index, Table *table, SectionId section, Position from,
                                  Position to, uint32_t except) {
  const Segment *last = &index->segments[section];
  Spot start = StartOfSection(index, section);
  Spot low = start + from;
  Spot high = start + to <= last->end ? start + to : last->end + 1;
  for (Spot key = low / BLOCK_SIZE * BLOCK_SIZE; key < high; key += BLOCK_SIZE) {
    const Block *block = FindBlock(table, key);
    for (const Entry *entry = block ? block->first : NULL; entry; entry = entry->next) {
      Place place = entry->place;
      if (place.spot >= high)
        return NO_ID;
      uint32_t id = (uint32_t)(entry - table->entries);
      if (place.spot >= low && id != except && last->first <= place.segment &&
          place.segment <= section)
        return id;
    }
  }
  return NO_ID;
}

ATPOS_NAMED SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to) {
  return FindInTable(index, &index->symbols, section, from, to, NO_ID);
}

ATPOS_NAMED RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to,
                                   RelocId except) {
  return FindInTable(index, &index->relocs, section, from, to, except);
}

ATPOS_NAMED SectionId FindSegmentAtPos(Index *index, SectionId section, Position from,
                                       Position to) {
  const Segment *segments = index->segments;
  Spot start = StartOfSection(index, section);
  SectionId id = segments[section].first;
  for (SectionId limit = section + 1; id < limit;) {
    SectionId middle = (id + limit) / 2;
    if (segments[middle].end <= start + from)
      id = middle + 1;
    else
      limit = middle;
  }
  while (id <= section && segments[id].start == segments[id].end)
    id++;
  return id <= section && segments[id].start < start + to ? id : NO_ID;
}

Position GetRelocPosition(Index *index, RelocId id) {
  return PositionOfPlace(index, index->relocs.entries[id].place);
}

Position GetTargetPosition(Index *index, RelocId id) {
  return PositionOfPlace(index, index->targets[id]);
}

Index *NewIndex(IndexSize size) {
  Index *index = NEW(Index);
  index->segments = NEW_ARRAY(Segment, size.sections);
  index->symbols.entries = NEW_ARRAY(Entry, size.symbols);
  index->relocs.entries = NEW_ARRAY(Entry, size.relocs);
  index->targets = NEW_ARRAY(Place, size.relocs);
  return index;
}

void InsertSection(Index *index, SectionId id, Position size, Position gap) {
  Spot start = gap + (id > 0 ? index->segments[id - 1].end : 0);
  index->segments[index->segment_count++] = (Segment){start, start + size, id, id};
}

ATPOS_HELPER void AddToTable(Index *index, Table *table, uint32_t id, Location place) {
  table->entries[id] = (Entry){.place = PlaceOf(index, place), .inserted_at = place.position};
  table->count++;
  FileEntry(table, &table->entries[id]);
}

ATPOS_NAMED void InsertSymbol(Index *index, SymbolId id, Location place, const char *name) {
  (void)name;
  AddToTable(index, &index->symbols, id, place);
}

ATPOS_NAMED void InsertReloc(Index *index, RelocId id, Location place, Location target) {
  AddToTable(index, &index->relocs, id, place);
  if (target.section != NO_ID)
    index->targets[id] = PlaceOf(index, target);
}

ATPOS_NAMED void CutRange(Index *index, SectionId section, Position from, Position to) {
  Spot start = StartOfSection(index, section);
  Spot low = start + from;
  Spot high = start + to;
  for (SectionId id = 0; id < index->segment_count; id++) {
    index->segments[id].start = PositionAfterCut(index->segments[id].start, low, high);
    index->segments[id].end = PositionAfterCut(index->segments[id].end, low, high);
  }
  for (RelocId id = 0; id < index->relocs.count; id++)
    index->targets[id].spot = PositionAfterCut(index->targets[id].spot, low, high);
  Rehash(&index->symbols, low, high);
  Rehash(&index->relocs, low, high);
}

ATPOS_NAMED void JoinSections(Index *index, SectionId front, SectionId back) {
  index->segments[front].holder = back;
  index->segments[back].first = index->segments[front].first;
}
