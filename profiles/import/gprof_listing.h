// What a gprof text says, gathered line by line but not yet reconciled: the flat table and the call
// graph describe the same functions, and either may be partial or missing.
#ifndef PROFILES_IMPORT_GPROF_LISTING_H
#define PROFILES_IMPORT_GPROF_LISTING_H

#include "profiles/import/gprof_line.h"

// One of gprof's symbols: a function or, with gprof -l, one line of it.
typedef struct {
  const char *label;
  char *file;      // from the index at the end, or NULL
  GprofLine flat;  // its row of the flat table
  GprofLine entry; // its own line of the call graph
  GprofLine arc;   // the line that accounts for most of its calls; each is GPROF_PROSE if absent
  bool was_indexed;
  FunctionId function; // set when the profile is built
} GprofSymbol;

typedef struct {
  GprofSymbol *caller;
  GprofSymbol *callee;
  GprofLine line;
} GprofArc;

typedef struct {
  char *text;           // cut into lines, which the labels point into
  GArray *flat_rows;    // GprofLine
  GPtrArray *symbols;   // GprofSymbol
  GHashTable *by_index; // the symbols of the call graph
  GArray *arcs;         // GprofArc, each pair once

  const char *unit;      // what the times count
  double per_call_scale; // seconds in the unit of the per-call columns, or NAN
  double sample_seconds; // or NAN
  double stated_total;   // from the "granularity" line, or NAN

  size_t first_broken_line; // or 0
  bool lacks_rules;         // so that some arcs could not be placed
} GprofListing;

// Fails if the text holds two profiles.
GprofListing *ReadGprofListing(const char *text, size_t size, GError **error);
void FreeGprofListing(GprofListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GprofListing, FreeGprofListing)

GprofSymbol *AddGprofSymbol(GprofListing *listing, const char *label);

#endif
