// Plain text of a known width.
#include "profiles/support/text.h"

#include <stdbool.h>

char *PrintableText(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *printable = g_string_new(NULL);
  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    bool is_noncharacter = character == 0xfffe || character == 0xffff; // XML forbids these
    g_string_append_unichar(printable,
                            g_unichar_iscntrl(character) || is_noncharacter ? ' ' : character);
  }
  return g_string_free(printable, false);
}

static size_t CharacterWidth(const char *at) {
  gunichar character = g_utf8_get_char(at);
  if (character < 0x80)
    return 1;
  if (g_unichar_iszerowidth(character))
    return 0;
  return g_unichar_iswide(character) ? 2 : 1;
}

size_t TextWidth(const char *text) {
  size_t width = 0;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
    width += CharacterWidth(at);
  return width;
}

char *ShortenText(const char *text, size_t width) {
  g_autofree char *printable = PrintableText(text);
  size_t rest = TextWidth(printable);
  if (rest <= width)
    return g_steal_pointer(&printable);

  // Both ends tell names apart: the namespace or folder, and the function or file.
  size_t room = width > 0 ? width - 1 : 0;
  const char *head_end = printable;
  size_t head = 0;
  for (; head + CharacterWidth(head_end) <= (room + 1) / 2; head_end = g_utf8_next_char(head_end))
    head += CharacterWidth(head_end);
  const char *tail = printable;
  for (; head + rest > room; tail = g_utf8_next_char(tail))
    rest -= CharacterWidth(tail);
  return g_strdup_printf("%.*s…%s", (int)(head_end - printable), printable, tail);
}
