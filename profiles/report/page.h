// One HTML file that works offline, and the escaping that keeps names as text in it.
#ifndef PROFILES_REPORT_PAGE_H
#define PROFILES_REPORT_PAGE_H

#include <glib.h>

// printf in which every argument is escaped, for content and for quoted attributes.
void AppendHtml(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
  const char *name;
  const char *value;
} Slot;

// Appends `html` with each {{name}} replaced by its slot's value as text, and each {{{name}}} by
// its value as ready HTML. `slots` ends with a NULL name. Values are not searched for slots.
void FillSlots(GString *out, const char *html, const Slot *slots);
#define FILL_SLOTS(out, html, ...) FillSlots(out, html, (const Slot[]){__VA_ARGS__, {NULL, NULL}})

// A paragraph for each of an array of texts.
void AppendWarnings(GString *out, const char *title, const GPtrArray *warnings);

// The whole page round `body`, with page.css, then `extra_style` (or NULL), and the scripts that
// sort tables and drive explorers.
void AppendPage(GString *out, const char *title, const char *body, const char *extra_style);

#endif
