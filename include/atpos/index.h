// The contract between the linker and a back end.
//
// While the linker shortens instructions, everything behind a cut moves. A back end keeps track of
// where things are now. It knows nothing of ELF or instruction sets, and hands out ids and
// positions but no pointers, so it is free to put off any update until someone asks.
//
// To add a back end, put one .c file that defines everything below into linker/index/.
#ifndef ATPOS_INDEX_H
#define ATPOS_INDEX_H

#include <atpos/probe.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Ids of each kind are dense: they count up from 0, in the order of insertion.
typedef uint32_t SectionId;
typedef uint32_t SymbolId;
typedef uint32_t RelocId;
typedef uint32_t NameId;
#define NO_ID UINT32_MAX

// A distance in bytes from the start of a section. It may equal the section's size. All sections
// and gaps together are shorter than END_POSITION, which as the end of a window means "no limit".
typedef uint32_t Position;
#define END_POSITION ((Position)INT32_MAX)

typedef struct {
  SectionId section;
  Position position;
} Location;

// ---- What the back end is --------------------------------------------------------------------

typedef enum {
  SCHEDULE_SWEEP,  // as in 2008: index everything, and visit every relocation again and again
  SCHEDULE_PENDING // index only the instructions that can shrink, and visit only those
} Schedule;

typedef struct {
  const char *description; // one sentence, for the study's report
  Schedule schedule;       // unless --schedule names the other
  bool uses_threads; // in the linker's other passes; a back end is only ever called from one thread

  // Optional, for the study: the back end that this one improves on, and the functions, separated
  // by spaces, whose cost it sets out to remove. The study predicts its gain from that list.
  const char *builds_on;
  const char *fixed_functions;
} BackEnd;

extern const BackEnd back_end;

// ---- Names -----------------------------------------------------------------------------------

// A name is `length` bytes with no NUL among them, and not always one after them. It may be of any
// length, and its bytes stay where they are for good.
typedef struct NameTable NameTable;

NameTable *NewNameTable(void);

// The name is not in the table yet.
void DefineName(NameTable *table, const char *name, size_t length, NameId id);

// The id that the name was defined with, or NO_ID.
NameId ResolveLocation(NameTable *table, const char *name, size_t length);

// ---- Filling an index ------------------------------------------------------------------------

// First come all sections, then symbols and relocations at any positions, and only then queries,
// cuts and joins.
typedef struct Index Index;

typedef struct {
  uint32_t sections;
  uint32_t symbols; // at most
  uint32_t relocs;  // at most
  Position bytes;   // the sum of all sizes and gaps
} IndexSize;

Index *NewIndex(IndexSize size);

// Ids are in the order of the output. `gap` is the padding that comes between this section and the
// one before it, if the two are ever joined.
void InsertSection(Index *index, SectionId id, Position size, Position gap);

void InsertSymbol(Index *index, SymbolId id, Location place, const char *name);

// `target` is the place that the relocation points at. Its section is NO_ID if there is none.
void InsertReloc(Index *index, RelocId id, Location place, Location target);

// ---- Asking ----------------------------------------------------------------------------------

// Each of these finds the first item in the window [from, to) of `section`, or NO_ID. Items never
// change their order: it is that of the section that they were inserted into, then of the position
// that they were inserted at, then of their ids. from < to, and both may lie past the section's
// end.
SymbolId FindSymbolAtPos(Index *index, SectionId section, Position from, Position to);

// Passes over the relocation `except`, which may be NO_ID.
RelocId FindRelocAtPos(Index *index, SectionId section, Position from, Position to, RelocId except);

// A segment is what became of one inserted section, and has its id. It is in the window if one of
// its bytes is.
SectionId FindSegmentAtPos(Index *index, SectionId section, Position from, Position to);

// Where a relocation is now, and where its target is, each in the section that now holds it.
// Only a relocation that has a target is asked for that.
Position GetRelocPosition(Index *index, RelocId id);
Position GetTargetPosition(Index *index, RelocId id);

// ---- Changing --------------------------------------------------------------------------------

// Removes the bytes [from, to), which lie in one segment and are not all of it. What is behind them
// moves down, and what is among them moves to `from`.
void CutRange(Index *index, SectionId section, Position from, Position to);

// Puts `front` and a gap before the bytes of `back`, which keeps its id. `front` is never named
// again. The two are neighbours: back's first segment is front + 1, and the gap is that segment's.
void JoinSections(Index *index, SectionId front, SectionId back);

// ---- What the linker provides ----------------------------------------------------------------

// calloc, except that the link ends with a message if there is no memory. Nothing needs freeing.
void *AllocateZeroed(size_t count, size_t size) __attribute__((returns_nonnull));

// `count` zeroed objects, which show under the type's name in a profile.
#define NEW_ARRAY(Type, count)                                                                     \
  (ATPOS_COUNT_ALLOCATION(#Type, (count), (count) * sizeof(Type)),                                 \
   (Type *)AllocateZeroed((count), sizeof(Type)))
#define NEW(Type) NEW_ARRAY(Type, 1)

// Where `position` is after the bytes [from, to) have been cut.
ATPOS_HELPER Position PositionAfterCut(Position position, Position from, Position to) {
  if (position >= to)
    return position - (to - from);
  return position > from ? from : position;
}

#endif
