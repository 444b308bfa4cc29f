// A script is a sequence of calls of <atpos/index.h>, each with the answer that it must give.
#ifndef BENCHMARKS_COURSE_CHECKER_SCRIPT_H
#define BENCHMARKS_COURSE_CHECKER_SCRIPT_H

#include <atpos/index.h>

enum { MOST_CALLS = 12000, NAME_TABLES = 2 };

typedef enum {
  NEW_INDEX,
  INSERT_SECTION,
  INSERT_SYMBOL,
  INSERT_RELOC,
  FIND_SYMBOL,
  FIND_RELOC,
  FIND_SEGMENT,
  GET_RELOC_POSITION,
  GET_TARGET_POSITION,
  CUT_RANGE,
  JOIN_SECTIONS,
  DEFINE_NAME,
  RESOLVE_NAME,
} CallKind;

// `padding` times the letter x, and then `number` spelled in other letters. Two names are the same
// text only if both members are equal.
typedef struct {
  uint32_t number;
  uint32_t padding;
} Spelling;

// What a kind of call has no use for is 0.
typedef struct {
  CallKind kind;
  uint32_t id;     // of what is inserted or defined; of the front section, in a join
  RelocId reloc;   // that is asked about, or passed over
  Location place;  // of an item; where a window or a cut starts; the back section, in a join
  Position length; // of a section, a window or a cut
  Location target;
  Position gap;
  uint32_t spare; // how many more symbols and relocations NewIndex is told of than are inserted
  uint32_t table;
  Spelling name;
  uint32_t answer;
} Call;

typedef struct {
  Call *calls;
  uint32_t count;
} Script;

// An empty script with room for MOST_CALLS. Free its calls with free.
Script NewScript(void);

void CopyScript(const Script *from, Script *to);

// What NewIndex is told.
IndexSize SizeOfIndex(const Script *script, const Call *new_index);

// The name's text in a new buffer. Behind its `*length` bytes comes `follower`, not a NUL.
char *Spell(Spelling name, char follower, size_t *length);

// The letter behind a name is one when it is defined, and another when it is looked up.
char FollowerIn(const Call *call);

// A call as C, and an answer as a number or NO_ID. Neither ends the line. Unless a call `is_exact`,
// a name in it is made easy to read.
void PrintCall(const Script *script, const Call *call, bool is_exact);
void PrintAnswer(uint32_t answer);

bool HasAnswer(CallKind kind);

#endif
