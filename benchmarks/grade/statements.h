// How much of a C file has been changed, in a measure that layout and comments do not move.
//
// Lines would reward whoever crams a new back end into one, and punish whoever runs a formatter. So
// the unit is the statement. One that could change several things, by =, ++, --, & or a list of
// values, counts as several, and so does a very long one.
#ifndef BENCHMARKS_GRADE_STATEMENTS_H
#define BENCHMARKS_GRADE_STATEMENTS_H

#include <glib.h>
#include <stdint.h>

typedef uint16_t StatementHash;

// An array of StatementHash. A directive could change everything at one stroke, so any but the
// inclusion of a library's header is an error.
GArray *HashStatements(const char *source, GError **error);

// The fewest statements that have to be added, removed or replaced.
uint32_t CountChanges(const GArray *before, const GArray *after);

#endif
