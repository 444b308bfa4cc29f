// Markup as strings that last as long as the program, so that the pieces of a page need no
// variables. The words are in templates, in page/ and ideas/, and the code only fills in figures.
#ifndef BENCHMARKS_STUDY_MARKUP_H
#define BENCHMARKS_STUDY_MARKUP_H

#include "profiles/report/page.h"
#include "profiles/report/table.h"

// A template with its slots filled, as FillSlots does it.
#define HTML(html, ...) FilledHtml(html, (const Slot[]){__VA_ARGS__, {NULL, NULL}})

static inline const char *FilledHtml(const char *html, const Slot *slots) {
  g_autoptr(GString) out = g_string_new(NULL);
  FillSlots(out, html, slots);
  return g_intern_string(out->str);
}

// Keeps each time on one line with its unit.
static inline const char *Unbroken(const char *text) {
  g_autoptr(GRegex) space = g_regex_new("(?<=\\d) (?=[mµn]?s\\b)", 0, 0, NULL);
  g_autofree char *joined = g_regex_replace_literal(space, text, -1, 0, "\u00a0", 0, NULL);
  return g_intern_string(joined != NULL ? joined : text);
}

// Frees the table.
static inline const char *TableHtml(Table *table) {
  g_autoptr(GString) out = g_string_new(NULL);
  if (CountRows(table) > 0)
    AppendHtmlTable(out, table);
  FreeTable(table);
  return g_intern_string(out->str);
}

#endif
