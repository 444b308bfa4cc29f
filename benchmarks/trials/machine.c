// Describes the processor, the system and the build.
#include "benchmarks/trials/machine.h"

#include <string.h>
#include <sys/utsname.h>

#include "profiles/analysis/profile.h"
#include "profiles/support/arrays.h"

// make builds this program and the linkers together, so its compiler is theirs.
#ifdef __clang__
#define THIS_COMPILER "clang " __clang_version__
#else
#define THIS_COMPILER "gcc " __VERSION__
#endif

// NULL on a machine that names none, such as most ARM boards.
static char *ProcessorModel(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL))
    return NULL;
  g_autoptr(GRegex) pattern = g_regex_new("^model name\\s*: (.*)$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

void AppendFact(GArray *facts, const char *key, const char *value) {
  g_array_append_vals(facts, &(Fact){g_strdup(key), g_strdup(value)}, 1);
}

GArray *DescribeSetting(void) {
  struct utsname system;
  uname(&system);
  g_autofree char *model = ProcessorModel();
  g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
  unsigned cores = g_get_num_processors();
  g_autofree char *machine =
      g_strdup_printf("%s, %u core%s, %s", model != NULL ? model : system.machine, cores,
                      cores > 1 ? "s" : "", distribution != NULL ? distribution : system.sysname);

  GArray *facts = NEW_GARRAY(Fact);
  AppendFact(facts, "machine", machine);
  AppendFact(facts, "compiler", THIS_COMPILER);
  AppendFact(facts, "version", "atpos " ATPOS_VERSION);
  return facts;
}

char *QuoteInvocation(int argc, char **argv) {
  GString *command = g_string_new(argv[0]);
  for (int i = 1; i < argc; i++) {
    const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./=_";
    bool is_plain = *argv[i] != '\0' && argv[i][strspn(argv[i], plain)] == '\0';
    g_autofree char *word = is_plain ? g_strdup(argv[i]) : g_shell_quote(argv[i]);
    g_string_append_printf(command, " %s", word);
  }
  return g_string_free(command, false);
}
