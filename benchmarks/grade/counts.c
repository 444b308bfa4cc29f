#include "benchmarks/grade/counts.h"

#include <glib/gstdio.h>
#include <string.h>

#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define COUNTS_PREFIX "counts."

enum { MOST_COUNTS_BYTES = 64 << 20 };

// The columns of cachegrind's rows. Without the simulation there are only the first two.
enum { LINE, INSTRUCTIONS, LAST_LEVEL_READ_MISSES = 6, LAST_LEVEL_WRITE_MISSES = 9, COLUMNS };

// Work that is handed to another process counts too: each process writes a file of its own. The
// user's environment would move the stack, and with it the counts.
static const char *const valgrind[] = {"--command-line-only=yes",
                                       "--tool=cachegrind",
                                       "--I1=32768,8,64",
                                       "--D1=32768,8,64",
                                       "--LL=262144,8,64",
                                       "--trace-children=yes",
                                       "--vgdb=no",
                                       "--log-file=/dev/null",
                                       "--cachegrind-out-file=counts.%p",
                                       NULL};

static double ReadRow(char *row, Event event) {
  double columns[COLUMNS];
  for (size_t at = 0; at < COLUMNS; at++)
    columns[at] = (double)g_ascii_strtoull(row, &row, 10);
  return event == COUNT_MISSES ? columns[LAST_LEVEL_READ_MISSES] + columns[LAST_LEVEL_WRITE_MISSES]
                               : columns[INSTRUCTIONS];
}

// A line "fl=FILE" is followed by the rows of that source file. A back end's has no name.
static double SumRows(char *text, Event event) {
  double sum = 0;
  bool is_counted = true;
  char *rest = NULL;
  for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (g_str_has_prefix(line, "fl="))
      is_counted = event != COUNT_INSTRUCTIONS_OUTSIDE_LINKER || strstr(line, "linker/") == NULL;
    else if (is_counted && g_ascii_isdigit(*line))
      sum += ReadRow(line, event);
  }
  return sum;
}

static bool CollectCounts(const char *folder, Event event, double *count, GError **error) {
  *count = 0;
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
    if (!g_str_has_prefix(name, COUNTS_PREFIX))
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) text = ReadInput(path, MOST_COUNTS_BYTES, NULL);
    if (text != NULL)
      *count += SumRows(text->str, event);
    g_unlink(path);
  }
  return *count > 0 || SetError(error, "leaves no counts.");
}

bool RunCounted(Entrant *entrant, const char *const *command, Event event, double *count,
                GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (event != COUNT_NOTHING) {
    g_autofree char *program = g_find_program_in_path("valgrind");
    g_strv_builder_add_many(builder, "env", "-i", "TMPDIR=.", program, NULL);
    g_strv_builder_addv(builder, (const char **)valgrind);
    g_strv_builder_add(builder, event == COUNT_MISSES ? "--cache-sim=yes" : "--cache-sim=no");
  }
  g_strv_builder_addv(builder, (const char **)command);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  Job job = {.arguments = (const char *const *)arguments, .directory = entrant->folder};
  return RunCapped(job, &entrant->allowance, NULL, error) &&
         (event == COUNT_NOTHING || CollectCounts(entrant->folder, event, count, error));
}

char *RunLink(Entrant *entrant, const Link *link, const char *option, Event event, double *count,
              GError **error) {
  g_autofree char *output = g_build_filename(entrant->folder, "program", NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, entrant->linker, "--threads=1", "-o", output, option, NULL);
  g_strv_builder_addv(builder, (const char **)link->arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder);

  g_unlink(output);
  if (!RunCounted(entrant, (const char *const *)command, event, count, error))
    return NULL;
  char *checksum =
      g_file_test(output, G_FILE_TEST_IS_REGULAR) ? ChecksumProgram(output, NULL) : NULL;
  if (checksum == NULL)
    SetError(error, "ends without writing the program.");
  return checksum;
}
