// Hands data and a script to gnuplot, and takes back SVG.
#include "benchmarks/study/gnuplot.h"

#include <math.h>
#include <string.h>

#include "benchmarks/measure/scratch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"
#include "profiles/support/text.h"

struct PlotData {
  GString *assignments;
  GHashTable *lengths; // of each array
};

PlotData *NewPlotData(void) {
  PlotData *data = g_new(PlotData, 1);
  *data = (PlotData){g_string_new(NULL), g_hash_table_new(g_str_hash, g_str_equal)};
  return data;
}

void FreePlotData(PlotData *data) {
  g_string_free(data->assignments, true);
  g_hash_table_unref(data->lengths);
  g_free(data);
}

void SetPlotNumber(PlotData *data, const char *variable, double number) {
  if (isfinite(number))
    g_string_append_printf(data->assignments, "%s = %.9g\n", variable, number);
  else
    g_string_append_printf(data->assignments, "%s = NaN\n", variable);
}

void SetPlotText(PlotData *data, const char *variable, const char *text) {
  g_autofree char *printable = PrintableText(text);
  g_autoptr(GString) quoted = g_string_new(printable);
  g_string_replace(quoted, "'", "''", 0);
  g_string_append_printf(data->assignments, "%s = '%s'\n", variable, quoted->str);
}

static char *NextElement(PlotData *data, const char *array) {
  guint length = GPOINTER_TO_UINT(g_hash_table_lookup(data->lengths, array)) + 1;
  g_hash_table_insert(data->lengths, (char *)array, GUINT_TO_POINTER(length));
  return g_strdup_printf("%s[%u]", array, length);
}

void PushPlotNumber(PlotData *data, const char *array, double number) {
  g_autofree char *element = NextElement(data, array);
  SetPlotNumber(data, element, number);
}

void PushPlotText(PlotData *data, const char *array, const char *text) {
  g_autofree char *element = NextElement(data, array);
  SetPlotText(data, element, text);
}

static void DeclareArray(void *array, void *length, void *out) {
  g_string_append_printf(out, "array %s[%u]\n", (char *)array, GPOINTER_TO_UINT(length));
}

// gnuplot titles the picture and its parts with its own name, which browsers show as tooltips.
static char *Retitle(const char *svg, const char *title) {
  g_autoptr(GRegex) titles = g_regex_new("<(title|desc)>[^<]*</\\1>", 0, 0, NULL);
  g_autofree char *bare = g_regex_replace_literal(titles, svg, -1, 0, "", 0, NULL);
  g_autofree char *printable = PrintableText(title);
  g_autofree char *label = g_markup_escape_text(printable, -1);
  return g_strdup_printf("<svg role=\"img\" aria-label=\"%s\"%s", label, bare + strlen("<svg"));
}

char *DrawPlot(const char *script, const PlotData *data, const char *title, GError **error) {
  g_autoptr(GString) input = g_string_new("set encoding utf8\n");
  g_hash_table_foreach(data->lengths, DeclareArray, input);
  g_string_append_printf(input, "%s%s", data->assignments->str, script);
  g_autofree char *path = ScratchPath("plot.gp");
  if (!WriteOutput(path, input->str, input->len, error))
    return NULL;

  Job job = {.arguments = (const char *[]){"gnuplot", "--default-settings", path, NULL}};
  g_autofree char *output = ReadJobOutput(&job, error);
  if (output == NULL)
    return NULL;
  const char *svg = strstr(output, "<svg");
  if (svg == NULL || !g_utf8_validate(svg, -1, NULL)) {
    SetError(error, "gnuplot wrote no SVG picture");
    return NULL;
  }
  return Retitle(svg, title);
}
