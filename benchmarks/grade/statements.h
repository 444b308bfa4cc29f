// How much of a C file has been changed, in a measure that layout and comments do not move.
//
// Lines would reward whoever crams a new back end into one, and punish whoever runs a formatter. So
// the unit is the statement. But one statement can do many things, so each thing that it newly
// touches counts too: a variable that it writes, an address that it takes, a member in a list of
// values, or one of a mystery's figures.
#ifndef BENCHMARKS_GRADE_STATEMENTS_H
#define BENCHMARKS_GRADE_STATEMENTS_H

#include <glib.h>
#include <stdint.h>

typedef uint16_t StatementHash;

// An array of StatementHash. A directive could change everything at one stroke, so any but the
// inclusion of a library's header is an error.
GArray *HashStatements(const char *source, GError **error);

// The fewest statements that have to be added, removed or replaced, and what they newly touch.
uint32_t CountChanges(const GArray *before, const GArray *after);

#endif
