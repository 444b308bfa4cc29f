// What the commands that read profiles have in common: their files, --encoding, --format and -o.
#ifndef PROFILES_COMMANDS_OPTIONS_H
#define PROFILES_COMMANDS_OPTIONS_H

#include "profiles/analysis/profile.h"
#include "profiles/support/dispatch.h"

enum { MAX_OPERANDS = 2 };

typedef struct {
  size_t least_operands; // the command sets these three
  size_t most_operands;
  bool passes_on_the_rest; // further operands go to the command's own parser

  const char *operands[MAX_OPERANDS];
  const char *format;   // "text" unless given
  const char *encoding; // or NULL
  const char *output;   // or NULL
} CommonOptions;

// Parses the command line with the command's own parser, which gets `own_options` as its input, and
// with the parser of the common options. A wrong call exits 2.
void ParseOptions(const struct argp *parser, int argc, char **argv, void *own_options,
                  CommonOptions *common);

// The parser of a command whose only option is --top. Its input is a size_t.
enum { OPTION_TOP = 511 };
error_t ParseTopOption(int key, char *argument, struct argp_state *state);

// The profile that an operand names. Exits 1 with a message if it cannot be read.
Profile *LoadOperand(const CommonOptions *common, size_t operand);

// Whether the output goes to a terminal that takes colour.
bool IsOutputColoured(const CommonOptions *common);

// Both return the command's exit status. The error is reported as one of the first operand.
int FinishWithOutput(const CommonOptions *common, const GString *output);
int FinishWithError(const CommonOptions *common, GError **error);

#endif
