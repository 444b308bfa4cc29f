// Text for a terminal.
#ifndef PROFILES_REPORT_TERMINAL_H
#define PROFILES_REPORT_TERMINAL_H

#include <glib.h>
#include <stdbool.h>

enum { TERMINAL_WIDTH = 100 };

#define STYLE_BOLD "\033[1m"
#define STYLE_FAINT "\033[2m"
#define STYLE_BLUE "\033[34m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_END "\033[0m"

// Whether standard output is a terminal whose user has not asked for no colour.
bool WantsColour(void);

// `style` is one of the above, or NULL; it is left out unless `colour` is set.
void AppendStyled(GString *out, const char *text, const char *style, bool colour);

// Printable text, wrapped between words, and a newline.
void AppendParagraph(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A bar that fills `fraction` of `width` columns, padded to that width.
void AppendBar(GString *out, double fraction, size_t width);

void AppendSpaces(GString *out, size_t count);

#endif
