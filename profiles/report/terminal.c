// Colour, wrapping and bars.
#include "profiles/report/terminal.h"

#include <math.h>
#include <unistd.h>

#include "profiles/support/text.h"

enum { HANGING_INDENT = 2, STEPS_A_COLUMN = 8 };

bool WantsColour(void) {
  const char *no_colour = g_getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
         g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void AppendStyled(GString *out, const char *text, const char *style, bool colour) {
  if (colour && style != NULL)
    g_string_append_printf(out, "%s%s" STYLE_END, style, text);
  else
    g_string_append(out, text);
}

void AppendSpaces(GString *out, size_t count) {
  for (size_t i = 0; i < count; i++)
    g_string_append_c(out, ' ');
}

void AppendParagraph(GString *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  size_t column = 0;
  char *rest = NULL;
  for (char *next = strtok_r(text, " \n", &rest); next; next = strtok_r(NULL, " \n", &rest)) {
    g_autofree char *word = ShortenText(next, TERMINAL_WIDTH - HANGING_INDENT);
    size_t gap = column > 0;
    if (column + gap + TextWidth(word) > TERMINAL_WIDTH) {
      g_string_append_c(out, '\n');
      column = 0;
      gap = HANGING_INDENT;
    }
    AppendSpaces(out, gap);
    g_string_append(out, word);
    column += gap + TextWidth(word);
  }
  g_string_append_c(out, '\n');
}

void AppendBar(GString *out, double fraction, size_t width) {
  static const char *const blocks[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  size_t steps = (size_t)round(fmin(fmax(fraction, 0), 1) * (double)(width * STEPS_A_COLUMN));
  for (size_t i = 0; i < width; i++) {
    size_t filled = MIN(steps, STEPS_A_COLUMN);
    g_string_append(out, blocks[filled]);
    steps -= filled;
  }
}
