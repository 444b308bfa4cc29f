// What diff and compare have in common: --top, the formats, and the gate.
#ifndef PROFILES_COMMANDS_COMPARING_H
#define PROFILES_COMMANDS_COMPARING_H

#include "profiles/commands/options.h"
#include "profiles/report/formats.h"

typedef struct {
  size_t top;
  double fail_over; // in percent, or NAN
} ComparingOptions;

// Its input is a ComparingOptions.
extern const struct argp comparing_parser;

// Exits 2 unless there is such a format.
void CheckComparingFormat(const char *name);

// Completes a comparison that has its titles, verdict and pairing, writes it, and applies the gate.
// Returns the command's exit status.
int FinishComparing(const CommonOptions *common, const ComparingOptions *options,
                    const Profile *before, const Profile *after, Comparison comparison);

#endif
