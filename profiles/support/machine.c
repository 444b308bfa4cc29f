// The processor and the system.
#include "profiles/support/machine.h"

#include <glib.h>
#include <sys/utsname.h>

// NULL on a machine that names none, such as most ARM boards.
static char *ProcessorModel(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL))
    return NULL;
  g_autoptr(GRegex) pattern = g_regex_new("^model name\\s*: (.*)$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *DescribeMachine(void) {
  struct utsname system;
  uname(&system);
  g_autofree char *model = ProcessorModel();
  g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
  unsigned cores = g_get_num_processors();
  return g_strdup_printf("%s, %u core%s, %s", model != NULL ? model : system.machine, cores,
                         cores > 1 ? "s" : "",
                         distribution != NULL ? distribution : system.sysname);
}
