#include "benchmarks/grade/counts.h"

#include <glib/gstdio.h>
#include <string.h>

#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define COUNTS_PREFIX "counts."

enum { MOST_COUNTS_BYTES = 64 << 20, HOTTEST_NAMED = 3 };

// Work that is handed to another process counts too: each process writes a file of its own.
static const char *const valgrind[] = {"valgrind",
                                       "--command-line-only=yes",
                                       "--tool=cachegrind",
                                       "--cache-sim=no",
                                       "--trace-children=yes",
                                       "--vgdb=no",
                                       "--log-file=/dev/null",
                                       "--cachegrind-out-file=counts.%p",
                                       NULL};

// A line "fn=NAME" is followed by lines "LINE COUNT". gcc's clones, as NAME.part.0, go to NAME.
static void AddCounts(char *text, Counts *counts) {
  double *function = NULL;
  char *rest = NULL;
  for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (g_str_has_prefix(line, "fn=")) {
      char *name = g_strdelimit(line + strlen("fn="), ".@", '\0');
      if (!g_hash_table_contains(counts->functions, name))
        g_hash_table_insert(counts->functions, g_strdup(name), g_new0(double, 1));
      function = g_hash_table_lookup(counts->functions, name);
    } else if (function != NULL && g_ascii_isdigit(*line)) {
      double count = (double)g_ascii_strtoull(line + strcspn(line, " "), NULL, 10);
      *function += count;
      counts->total += count;
    }
  }
}

static bool CollectCounts(const char *folder, Counts *counts, GError **error) {
  counts->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
    if (!g_str_has_prefix(name, COUNTS_PREFIX))
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) text = ReadInput(path, MOST_COUNTS_BYTES, NULL);
    if (text != NULL)
      AddCounts(text->str, counts);
    g_unlink(path);
  }
  return counts->total > 0 || SetError(error, "leaves no instruction counts.");
}

char *RunEntrant(Entrant *entrant, const Link *link, Counts *counts, GError **error) {
  g_autofree char *output = g_build_filename(entrant->folder, "program", NULL);
  g_auto(GStrv) command = LinkCommand(link, entrant->linker, "--threads=1", output);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (counts != NULL)
    g_strv_builder_addv(builder, (const char **)valgrind);
  g_strv_builder_addv(builder, (const char **)command);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);

  g_unlink(output);
  Job job = {.arguments = (const char *const *)arguments, .directory = entrant->folder};
  if (!RunCapped(job, &entrant->allowance, NULL, error) ||
      (counts != NULL && !CollectCounts(entrant->folder, counts, error)))
    return NULL;
  char *checksum =
      g_file_test(output, G_FILE_TEST_IS_REGULAR) ? ChecksumProgram(output, NULL) : NULL;
  if (checksum == NULL)
    SetError(error, "ends without writing the program.");
  return checksum;
}

static int CompareCounts(const void *left, const void *right, void *functions) {
  double difference = *(double *)g_hash_table_lookup(functions, right) -
                      *(double *)g_hash_table_lookup(functions, left);
  return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(left, right);
}

char *NameHottest(const Counts *counts) {
  g_autoptr(GList) names = g_list_sort_with_data(g_hash_table_get_keys(counts->functions),
                                                 CompareCounts, counts->functions);
  GString *text = g_string_new(NULL);
  GList *name = names;
  for (int named = 0; named < HOTTEST_NAMED && name != NULL; named++, name = name->next) {
    const double *count = g_hash_table_lookup(counts->functions, name->data);
    g_string_append_printf(text, "%s%s %.0f%%", named > 0 ? ", " : "",
                           g_str_equal(name->data, "???") ? "library code" : (char *)name->data,
                           100 * *count / counts->total);
  }
  return g_string_free(text, false);
}

void ClearCounts(Counts *counts) {
  g_clear_pointer(&counts->functions, g_hash_table_unref);
}
