// Finds the brackets in a name, and leaves out what they hold.
#include "profiles/support/names.h"

#include <stdbool.h>

#include "profiles/support/text.h"

#define OPERATOR "operator"

// The length of "operator<<" or the like at `at`, whose signs are no brackets; or 0.
static size_t OperatorLength(const char *name, const char *at) {
  if (strncmp(at, OPERATOR, strlen(OPERATOR)) != 0 ||
      (at > name && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
    return 0;
  const char *signs = at + strlen(OPERATOR);
  return strlen(OPERATOR) + (strncmp(signs, "()", 2) == 0 ? 2 : strspn(signs, "<>=-"));
}

// The bracket that closes the one at `open`, or NULL. Inside round ones, < and > may be signs.
static const char *FindClosing(const char *open) {
  size_t round = 0;
  size_t angle = 0;
  for (const char *at = open; *at != '\0'; at++) {
    if (*at == '(')
      round++;
    else if (*at == ')' && round > 0)
      round--;
    else if (*at == '<' && round == 0)
      angle++;
    else if (*at == '>' && round == 0)
      angle--;
    if (round == 0 && angle == 0)
      return at;
  }
  return NULL;
}

// Leaves "<…>" or "(…)" of each pair of brackets that opens with one of `openers`. A bracket at the
// start of a word, as round a file's name, is no part of C++.
static char *EmptyBrackets(const char *name, const char *openers) {
  GString *out = g_string_new(NULL);
  for (const char *at = name; *at != '\0';) {
    size_t length = MAX(OperatorLength(name, at), 1);
    bool starts_word = at == name || (*at == '(' && (at[-1] == ' ' || at[-1] == ':'));
    const char *closing = strchr(openers, *at) != NULL && !starts_word ? FindClosing(at) : at;
    if (closing == NULL)
      return g_string_free(g_string_append(out, at), false);
    if (closing > at + 1) {
      g_string_append_printf(out, "%c…%c", *at, *closing);
      at = closing + 1;
    } else {
      g_string_append_len(out, at, (gssize)length);
      at += length;
    }
  }
  return g_string_free(out, false);
}

char *ShortenName(const char *name, size_t width) {
  g_autofree char *shorter = PrintableText(name);
  for (const char *opener = "<("; *opener != '\0' && TextWidth(shorter) > width; opener++) {
    g_autofree char *longer = shorter;
    shorter = EmptyBrackets(longer, (char[]){*opener, '\0'});
  }
  g_autoptr(GString) shortest = g_string_new(shorter);
  for (const char *const *part = (const char *[]){"<…>", "(…) const", "(…)", NULL};
       *part != NULL && TextWidth(shortest->str) > width; part++)
    g_string_replace(shortest, *part, "", 0);
  const char *inner = shortest->str;
  for (const char *colons; TextWidth(inner) > width && (colons = strstr(inner, "::")) != NULL;)
    inner = colons + strlen("::");
  return ShortenText(inner, width);
}

char *BareName(const char *name) {
  static GRegex *trimmings;
  if (g_once_init_enter(&trimmings))
    g_once_init_leave(&trimmings,
                      g_regex_new("^[^(]* (?=[^ (]+<…>\\()" // a template's return type
                                  "|\\(anonymous namespace\\)::"
                                  "| ?<(…)?>"
                                  "|(?<!" OPERATOR ")\\((…)?\\)( const| volatile| &&?)*"
                                  "| ?\\[(abi:|clone )[\\w.]*\\]"
                                  "|\\.(isra|part|constprop|cold|lto_priv|llvm)(\\.\\d+)?(?=\\.|$)",
                                  G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
  g_autofree char *emptied = EmptyBrackets(name, "<(");
  char *bare = g_regex_replace_literal(trimmings, emptied, -1, 0, "", 0, NULL);
  return bare != NULL ? bare : g_strdup(name);
}
