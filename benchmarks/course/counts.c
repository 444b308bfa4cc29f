#include "benchmarks/course/counts.h"

#include <glib/gstdio.h>
#include <string.h>

#include "profiles/record/counter.h"
#include "profiles/support/error.h"

// A back end is built without debug information, so its lines belong to no file of the linker's.
static double PickCount(const Counts *counts, Event event) {
  if (event == COUNT_MISSES)
    return counts->total.last_level_misses;
  double count = counts->total.instructions;
  GHashTableIter files;
  g_hash_table_iter_init(&files, counts->files);
  for (void *path, *events; g_hash_table_iter_next(&files, &path, &events);)
    if (event == COUNT_INSTRUCTIONS_OUTSIDE_LINKER && strstr(path, "linker/") != NULL)
      count -= ((const Events *)events)->instructions;
  return count;
}

bool RunCounted(Entrant *entrant, const char *const *command, Event event, double *count,
                GError **error) {
  Job job = {.arguments = command, .directory = entrant->folder};
  if (event == COUNT_NOTHING)
    return RunCapped(job, &entrant->allowance, NULL, error);

  // The user's environment would move the stack, and with it the counts.
  g_auto(GStrv) counting =
      CountingCommand(command, (Counting){.simulates = event == COUNT_MISSES}, entrant->folder);
  g_auto(GStrv) arguments = CONCAT_WORDS(WORDS("env", "-i", "TMPDIR=."), counting);
  job.arguments = (const char *const *)arguments;
  bool has_run = RunCapped(job, &entrant->allowance, NULL, error);
  g_autoptr(GError) fault = NULL;
  g_autoptr(Counts) counts = ReadCounts(entrant->folder, &fault);
  if (has_run && counts == NULL)
    return SetError(error, "cannot be counted: %s", fault->message);
  *count = has_run ? PickCount(counts, event) : 0;
  return has_run;
}

char *RunLink(Entrant *entrant, const Link *link, const char *option, Event event, double *count,
              GError **error) {
  g_autofree char *output = g_build_filename(entrant->folder, "program", NULL);
  g_auto(GStrv) command =
      CONCAT_WORDS(WORDS(entrant->linker, "--threads=1", "-o", output, option), link->arguments);

  g_unlink(output);
  if (!RunCounted(entrant, (const char *const *)command, event, count, error))
    return NULL;
  char *checksum =
      g_file_test(output, G_FILE_TEST_IS_REGULAR) ? ChecksumProgram(output, NULL) : NULL;
  if (checksum == NULL)
    SetError(error, "ends without writing the program.");
  return checksum;
}
