// Which rows a report shows, and in what order.
#ifndef PROFILES_ANALYSIS_VIEW_H
#define PROFILES_ANALYSIS_VIEW_H

#include "profiles/analysis/totals.h"

typedef enum {
  BY_TIME,
  BY_TOTAL,
  BY_CALLS,
  BY_ERRORS,
  BY_COLLISIONS,
  BY_ALLOCATIONS,
  BY_NAME
} Ordering;

// Numbers descend and names ascend, byte by byte. Equal totals go by self time, equal self times by
// calls, and other ties by name, then module, then id.
typedef struct {
  const char *name;
  Ordering modules;
  Ordering functions;
  Ordering types;
} SortKey;

enum { SORT_KEY_COUNT = 10 };
extern const SortKey sort_keys[SORT_KEY_COUNT];

typedef struct {
  const SortKey *key; // NULL for time
  bool by_module;     // group functions and types by module, in the modules' order
  size_t top;         // keep this many functions and types, the first by the key; 0 for all
  const char *filter; // keep the functions and types whose names contain this; NULL for all
} Selection;

typedef struct {
  const Totals *totals;
  Selection selection; // with its key filled in
  GArray *modules;     // Row: those that hold a row of the other two
  GArray *functions;   // Row
  GArray *types;       // Row
} View;

View *SelectRows(const Totals *totals, Selection selection);
void FreeView(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, FreeView)

// Whether the view shows each function, by FunctionId. The caller frees it.
bool *ListShownFunctions(const View *view);

#endif
