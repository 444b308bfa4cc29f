// <atpos/index.h> done by brute force: unsorted arrays, and a look at everything for each call.
// It shares no code with any back end.
#ifndef BENCHMARKS_COURSE_CHECKER_MODEL_H
#define BENCHMARKS_COURSE_CHECKER_MODEL_H

#include "benchmarks/course/checker/script.h"

typedef struct {
  Location inserted;
  Location now;
} ModelItem;

typedef struct {
  ModelItem items[MOST_CALLS]; // by id
  uint32_t count;
} ModelItems;

typedef struct {
  Location start; // now
  Position size;
  Position gap;
} ModelSegment;

typedef struct {
  Spelling names[MOST_CALLS]; // by id
  uint32_t count;
} ModelNames;

typedef struct {
  bool has_index;
  ModelSegment segments[MOST_CALLS];
  uint32_t segment_count;
  ModelItems symbols;
  ModelItems relocs;
  ModelItems targets;
  ModelNames tables[NAME_TABLES];
} Model;

// The one model, as it is before the first call.
Model *ResetModel(void);

// Bends a call's arguments to the nearest that the contract allows, makes the call, and fills in
// its answer. If nothing near is allowed it does nothing, and returns false.
bool CallModel(Model *model, Call *call);

// The same for a whole script, which loses the calls that are not allowed. So any edit of a script
// that keeps the order of its calls gives a lawful one again.
void SettleScript(Script *script);

#endif
