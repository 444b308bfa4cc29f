// Empties and fills the lines of a profile's sources.
#include "profiles/analysis/source_text.h"

#include "profiles/support/arrays.h"

static void SetText(SourceFile *source, GStrv lines) {
  g_free(source->text);
  source->text = g_strjoinv("\n", lines);
}

static bool IsNear(GHashTable *numbers, guint number) {
  for (guint near = number - MIN(number, LINES_OF_CONTEXT); near <= number + LINES_OF_CONTEXT;
       near++)
    if (g_hash_table_contains(numbers, GUINT_TO_POINTER(near)))
      return true;
  return false;
}

static void TrimText(SourceFile *source, GHashTable *numbers) {
  g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
  for (guint number = 1; lines[number - 1] != NULL; number++)
    if (!IsNear(numbers, number) && !(IsNear(numbers, number - 1) && IsNear(numbers, number + 1)))
      lines[number - 1][0] = '\0';
  SetText(source, lines);
}

void TrimSources(Profile *profile) {
  g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  FOR_EACH (SourceFile, source, profile->sources) {
    GHashTable *counted = g_hash_table_new(NULL, NULL);
    FOR_EACH (LineCount, line, source->lines)
      g_hash_table_add(counted, GUINT_TO_POINTER(line->line));
    g_ptr_array_add(numbers, counted);
  }
  FOR_EACH (LineTime, time, profile->line_times)
    g_hash_table_add(numbers->pdata[time->source], GUINT_TO_POINTER(time->line));
  for (guint id = 0; id < profile->sources->len; id++)
    if (g_array_index(profile->sources, SourceFile, id).text != NULL)
      TrimText(&g_array_index(profile->sources, SourceFile, id), numbers->pdata[id]);
}

void StripSources(Profile *profile) {
  FOR_EACH (SourceFile, source, profile->sources)
    g_clear_pointer(&source->text, g_free);
}

void MergeSourceText(SourceFile *source, const char *text) {
  if (source->text == NULL || text == NULL) {
    source->text = source->text != NULL ? source->text : g_strdup(text);
    return;
  }
  g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
  g_auto(GStrv) others = g_strsplit(text, "\n", -1);
  for (size_t i = 0; lines[i] != NULL && others[i] != NULL; i++) {
    if (lines[i][0] == '\0') {
      g_free(lines[i]);
      lines[i] = g_strdup(others[i]);
    }
  }
  SetText(source, lines);
}
