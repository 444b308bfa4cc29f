// The contract between the linker and a back end. docs/glossary.md lists its words.
//
// In 2008 a linker took 454 seconds over one large program. This kit's linker does the same work,
// and lets you replace the data structure at its heart.
//
// A linker puts the pieces of a program together. A piece is a *section*: a run of bytes, such as
// the code of one source file. Two kinds of mark lie on those bytes. A *symbol* is a named place,
// such as the start of a function. A *relocation* is a blank that the linker must fill with the
// address of some other place, which is its *target*. Each counts as lying on its first byte.
//
// A compiler cannot know how far a jump will go, so it writes the longest kind. Where the target
// turns out to be near, the linker makes the jump shorter, and *cuts* the spare bytes out.
// Everything after them moves:
//
//   position   0        2           6           10
//   before     | opcode | blank     | ......... | target ...     a jump, with a relocation at 2
//
//   position   0        2       4           8
//   after      | opcode | blank | ......... | target ...         [2, 4) is cut
//
// A distance can be measured only within one section, so the linker also *joins* neighbouring
// sections into one merged section. What was a section of its own is then a *segment* of that, and
// its positions count from the new start:
//
//   before     section 0: | 6 bytes |       section 1: | 8 bytes |, with a gap of 2
//   after      section 1: | segment 0 | gap | segment 1 |
//              position   0           6     8           16
//
// Before it shortens an instruction, the linker asks what lies there: in which segment it is, and
// whether a symbol or another relocation is inside it. If one is, something else depends on those
// bytes, and they are left alone. The *index* answers, and a *back end* is one way to build an
// index. It knows nothing of file formats or machine code, only ids and positions.
//
// To add a back end, put one .c file that defines everything below into linker/index/. In it,
// ATPOS_NAMED marks a function that profiles must show, and ATPOS_HELPER a small static one that
// counts as part of its caller.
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

// Which questions the linker asks, and in what order. A back end must be right under both.
typedef enum {
  SCHEDULE_SWEEP,  // linker/relax/sweep.c, as in 2008
  SCHEDULE_PENDING // linker/relax/pending.c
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

// One file refers to a symbol of another by its name, so a back end also keeps tables of names.
// A name is `length` bytes with no NUL among them, and not always one after them. It may be of any
// length, and its bytes stay where they are for good.
typedef struct NameTable NameTable;

NameTable *NewNameTable(void);

// The name is not in the table yet.
void DefineName(NameTable *table, const char *name, size_t length, NameId id);

// The id that the name was defined with, or NO_ID. (The linker of 2008 named this function.)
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

// Ids are in the order in which the sections will lie in the program. `gap` is the padding that
// comes between this section and the one before it, if the two are ever joined, so that it starts
// at a round address.
void InsertSection(Index *index, SectionId id, Position size, Position gap);

void InsertSymbol(Index *index, SymbolId id, Location place, const char *name);

// `target` is the place that the relocation points at. Its section is NO_ID if there is none.
void InsertReloc(Index *index, RelocId id, Location place, Location target);

// ---- Asking ----------------------------------------------------------------------------------

// Each of these finds the first item in the window [from, to) of `section`, or NO_ID. from < to,
// and both may lie past the section's end.
//
// Items are ordered by the section that they were inserted into, then by the position that they
// were inserted at, then by id. That order holds even where a cut brings two to one position.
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

// Removes the bytes [from, to), which lie in one segment and are not all of it. Items and targets
// after them move down, and those among them move to `from`. No item is ever removed.
void CutRange(Index *index, SectionId section, Position from, Position to);

// Puts `front` and a gap before the bytes of `back`, which keeps its id. `front` is never named
// again. The two are neighbours: back's first segment is front + 1, and the gap is that segment's.
// So a merged section has the id of its last segment.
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
