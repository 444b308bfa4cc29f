// Describes the processor, the system and the build.
#include "benchmarks/trials/machine.h"

#include "profiles/analysis/profile.h"
#include "profiles/support/arrays.h"
#include "profiles/support/machine.h"
#include "profiles/support/process.h"

// make builds this program and the linkers together, so its compiler is theirs.
#ifdef __clang__
#define THIS_COMPILER "clang " __clang_version__
#else
#define THIS_COMPILER "gcc " __VERSION__
#endif

void AppendFact(GArray *facts, const char *key, const char *value) {
  g_array_append_vals(facts, &(Fact){g_strdup(key), g_strdup(value)}, 1);
}

GArray *DescribeSetting(void) {
  g_autofree char *machine = DescribeMachine();
  GArray *facts = NEW_GARRAY(Fact);
  AppendFact(facts, "machine", machine);
  AppendFact(facts, "compiler", THIS_COMPILER);
  AppendFact(facts, "version", "atpos " ATPOS_VERSION);
  return facts;
}

char *QuoteInvocation(int argc, char **argv) {
  g_autofree char *words = QuoteWords((const char *const *)argv + 1);
  return g_strconcat(argv[0], argc > 1 ? " " : "", words, NULL);
}
