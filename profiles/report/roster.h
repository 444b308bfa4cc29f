// The functions of one profile, or of two that are compared, each with one number and one label.
// The table, the flame graphs and the script of an explorer all go by these.
#ifndef PROFILES_REPORT_ROSTER_H
#define PROFILES_REPORT_ROSTER_H

#include "profiles/analysis/totals.h"

enum { PAGE_LABEL_WIDTH = 56 };

// A single profile is BEFORE.
typedef enum { BEFORE, AFTER, MOST_SIDES } Side;

typedef struct {
  uint32_t number; // its place in the roster
  char *name;      // as from FunctionLabel, and printable
  char *label;
  const Row *rows[MOST_SIDES]; // NULL on a side that lacks it
} Entry;

typedef struct Roster {
  Side sides;
  const Totals *totals[MOST_SIDES];
  Entry *entries; // the most self time first, or the largest change
  size_t count;
  uint32_t *numbers[MOST_SIDES]; // by FunctionId
  GHashTable *by_name;           // Entry
} Roster;

// `after` is NULL for a single profile. The roster borrows from both.
Roster *NewRoster(const Totals *before, const Totals *after);
void FreeRoster(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, FreeRoster)

#endif
