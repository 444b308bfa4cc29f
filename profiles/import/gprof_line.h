// One line of gprof's output, recognised by its shape. Headings may be translated and columns may
// have lost their alignment, but the order of decimals, counts and names never changes:
//
//   flat row     45.35 205.93 205.93 [366848 0.00 0.00] NAME
//   graph entry  [7] 45.4 205.93 0.00 [366848[+12]] NAME [7]
//   graph arc    [171.22 0.00] 305014[/366848] NAME [2]
#ifndef PROFILES_IMPORT_GPROF_LINE_H
#define PROFILES_IMPORT_GPROF_LINE_H

#include "profiles/analysis/profile.h"

typedef enum {
  GPROF_PROSE,
  GPROF_FLAT_ROW,
  GPROF_ENTRY,
  GPROF_ARC,
  GPROF_RULE,       // the dashes between two entries
  GPROF_BROKEN_ROW, // starts like a row, but was cut off or wrapped
} GprofShape;

// A figure that the line does not have is NAN or UNKNOWN_COUNT.
typedef struct {
  GprofShape shape;
  const char *label; // the name as printed, without index and cycle; points into the line
  uint32_t index;    // the function's number in the call graph, or 0
  double percent;
  double cumulative;
  double self;
  double children;
  double children_per_call; // in the unit of the table's heading
  uint64_t calls;
  uint64_t callee_calls; // of an arc: the callee's calls from everywhere
} GprofLine;

// `line` is from ReadTextLine. The line of a row is cut short after its label.
GprofLine ClassifyGprofLine(char *line);

// Reads "12.34" or "12,34", and the space after it if there is one.
bool ScanGprofDecimal(char **cursor, double *value);

// Where a label such as "find (a.c:12 @ 11b9)" says that its code is. The caller frees both
// strings.
typedef struct {
  char *name;
  char *file; // or NULL
  uint32_t line;
} GprofPlace;

GprofPlace SplitGprofLabel(const char *label);

#endif
