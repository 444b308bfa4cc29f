#include "benchmarks/course/texts.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MOST_QUOTED_LINES = 44, MOST_QUOTED_BYTES = 4000 };

size_t MarkBytes(const GString *bytes) {
  return g_str_has_prefix(bytes->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

bool IsLoginOf(const char *word, const char *login) {
  size_t length = strlen(word);
  return g_ascii_strncasecmp(word, login, length) == 0 && strchr("@", login[length]) != NULL;
}

char *DecodeText(const GString *bytes) {
  size_t start = MarkBytes(bytes);
  return g_utf8_make_valid(bytes->str + start, (gssize)(bytes->len - start));
}

char *QuoteLines(const char *text) {
  g_autofree char *start = g_strchomp(g_strndup(text != NULL ? text : "", MOST_QUOTED_BYTES));
  g_auto(GStrv) lines = g_strsplit(start, "\n", MOST_QUOTED_LINES + 1);
  GString *quote = g_string_new(NULL);
  for (size_t at = 0; lines[at] != NULL; at++)
    g_string_append_printf(quote, "\n  %s", at < MOST_QUOTED_LINES ? lines[at] : "...");
  return g_string_free(quote, false);
}

char *Capture(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *FindDiagnosis(const char *source) {
  // A block comment, or else a run of line comments that each have some text.
  g_auto(GStrv) parts =
      g_regex_split_simple("(?i)(?|\\*\\s*diagnosis\\b:?((?s).*?)\\*/|//\\s*diagnosis\\b:?"
                           "(.*(?:\\n\\h*//(?!\\h*diagnosis)\\h*\\S.*)*))",
                           source, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0);
  GString *text = g_string_new(NULL);
  for (guint at = 0; parts[at] != NULL; at++)
    g_string_append_printf(text, "%s\n", at % 2 == 1 ? parts[at] : "");
  return g_strstrip(g_string_free(text, false));
}

int CompareStrings(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}
