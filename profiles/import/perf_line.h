// One line of what `perf script` prints. The user chooses the fields with -F, so any may be
// missing, but their order never changes:
//
//   heading   COMMAND PID/TID [CPU] TIME: PERIOD EVENT: DATA [frame, if no stacks were recorded]
//   frame     <tab>ADDRESS SYMBOL+OFFSET (OBJECT)
//   source      FILE:LINE (inlined)
//   extra     registers and the instruction, after the last frame
#ifndef PROFILES_IMPORT_PERF_LINE_H
#define PROFILES_IMPORT_PERF_LINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// All strings point into the lines, which the scanners cut up. A missing one is NULL.
typedef struct {
  uint64_t address;
  const char *symbol;
  const char *object; // the executable or library; NULL for an inlined function
  const char *file;
  uint32_t line;
} PerfFrame;

typedef struct {
  const char *command;
  const char *event; // without its modifiers: "cycles" for "cpu_core/cycles/u" or "cycles:ppp"
  uint64_t period;   // how much of the event the sample stands for, or 0
  char *rest;        // what follows the event
} PerfHeading;

// Each takes a line from ReadTextLine. One that fails leaves the line as it was.
bool ScanPerfHeading(char *line, PerfHeading *heading);
bool ScanPerfFrame(char *line, PerfFrame *frame);
bool ScanPerfSource(char *line, PerfFrame *frame);

bool StartsExtraFields(const char *word);

// Where the frame starts in a sample of one line, or NULL.
char *FindPerfFrame(const char *line);

// Whether perf could have printed this line. `indent` is as in TextLines.
bool LooksLikePerf(const char *line, char indent);

#endif
