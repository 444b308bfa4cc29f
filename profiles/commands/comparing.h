// What diff and compare have in common: --top, the formats, and the gate.
#ifndef PROFILES_COMMANDS_COMPARING_H
#define PROFILES_COMMANDS_COMPARING_H

#include "profiles/commands/options.h"
#include "profiles/report/formats.h"
#include "profiles/support/job.h"

typedef struct {
  size_t top;       // SIZE_MAX unless given
  double fail_over; // in percent, or NAN
  bool allowed_statuses[EXIT_STATUS_COUNT];
  bool ignores_output;
  bool omits_source;
} ComparingOptions;

// Its input is a ComparingOptions.
extern const struct argp comparing_parser;

// Exits 2 unless there is such a format.
void CheckComparingFormat(const char *name);

// Adds the changes to each comparison, writes them, and applies the gate. Returns the command's
// exit status.
int FinishComparing(const CommonOptions *common, const ComparingOptions *options, Ladder ladder);

#endif
