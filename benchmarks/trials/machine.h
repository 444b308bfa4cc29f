// What a published figure has to say about where it was measured.
#ifndef BENCHMARKS_TRIALS_MACHINE_H
#define BENCHMARKS_TRIALS_MACHINE_H

#include <glib.h>

// An array of Fact: the machine, the compiler that built the kit, and the kit's version.
GArray *DescribeSetting(void);

// Copies both strings.
void AppendFact(GArray *facts, const char *key, const char *value);

// The command that is running, as one would type it into a shell. argv[0] is left as it is, since
// it is "atpos COMMAND".
char *QuoteInvocation(int argc, char **argv);

#endif
