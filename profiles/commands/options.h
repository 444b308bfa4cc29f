// What the commands that read profiles have in common: their files, --encoding, --focus, --format
// and -o.
#ifndef PROFILES_COMMANDS_OPTIONS_H
#define PROFILES_COMMANDS_OPTIONS_H

#include "profiles/analysis/totals.h"
#include "profiles/support/dispatch.h"

enum { MAX_OPERANDS = 2 };

typedef struct {
  size_t least_operands; // the command sets these three
  size_t most_operands;
  bool passes_on_the_rest; // further operands go to the command's own parser

  const char *operands[MAX_OPERANDS];
  const char *format;   // "text" unless given
  const char *encoding; // or NULL
  const char *focus;    // or NULL
  const char *output;   // or NULL
} CommonOptions;

// Parses the command line with the command's own parser, which gets `own_options` as its input, and
// with the parser of the common options. A wrong call exits 2.
void ParseOptions(const struct argp *parser, int argc, char **argv, void *own_options,
                  CommonOptions *common);

// For the commands that have --top.
enum { OPTION_TOP = 511 };
size_t ParseTop(const char *argument);

// The profile in a file, and the same narrowed by --focus. They exit 1 with a message if need be.
Profile *LoadWhole(const CommonOptions *common, const char *path);
Profile *LoadFocused(const CommonOptions *common, const char *path);

// Exits 2 if -o names this file.
void CheckIsNotOutput(const CommonOptions *common, const char *path);

// For the formats that have no place for words: prints on stderr the profile's warnings, and which
// of its times are rough.
void WarnBesideOutput(const char *path, const Totals *totals);

// Whether the output goes to a terminal that takes colour.
bool IsOutputColoured(const CommonOptions *common);

// Both return the command's exit status. The error is reported as one of the first operand.
int FinishWithOutput(const CommonOptions *common, const GString *output);
int FinishWithError(const CommonOptions *common, GError **failure);

#endif
