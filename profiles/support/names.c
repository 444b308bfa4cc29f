// Finds the brackets and scopes in a name, and leaves out what a reader can best do without.
#include "profiles/support/names.h"

#include <stdbool.h>

#include "profiles/support/text.h"

#define OPERATOR "operator"

enum { MAX_HINT_WIDTH = 16 };

static bool IsInWord(char byte) {
  return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80) != 0;
}

// The length of "operator<<" or the like at `at`, whose signs are no brackets; or 0.
static size_t OperatorLength(const char *name, const char *at) {
  if (strncmp(at, OPERATOR, strlen(OPERATOR)) != 0 || (at > name && IsInWord(at[-1])))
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

// What follows the outermost scope, or NULL if that leaves the function's own name. A lambda has
// none, and goes by the function that holds it.
static const char *SkipScope(const char *name) {
  for (const char *at = name; *at != '\0'; at++) {
    if (OperatorLength(name, at) > 0 && !IsInWord(at[strlen(OPERATOR)]))
      return NULL;
    if (at[0] == ':' && at[1] == ':')
      return at[2] != '{' ? at + strlen("::") : NULL;
    if (*at == '<' || *at == '(')
      at = FindClosing(at);
    if (at == NULL)
      return NULL;
  }
  return NULL;
}

static void DropScopes(GString *name, size_t width, bool keeps_class) {
  for (const char *inner; TextWidth(name->str) > width && (inner = SkipScope(name->str)) != NULL &&
                          (!keeps_class || SkipScope(inner) != NULL);)
    g_string_erase(name, 0, inner - name->str);
}

static void DropBracketed(GString *name, size_t width, const char *opener) {
  g_autofree char *emptied = TextWidth(name->str) > width ? EmptyBrackets(name->str, opener) : NULL;
  if (emptied != NULL)
    g_string_assign(name, emptied);
}

char *ShortenName(const char *name, size_t width) {
  g_autofree char *printable = PrintableText(name);
  g_autoptr(GString) shorter = g_string_new(printable);
  DropBracketed(shorter, width, "<");
  DropScopes(shorter, width, true);
  DropBracketed(shorter, width, "(");
  for (const char *const *part = (const char *[]){"<…>", "(…) const", "(…)", NULL};
       *part != NULL && TextWidth(shorter->str) > width; part++)
    g_string_replace(shorter, *part, "", 0);
  DropScopes(shorter, width, false);
  for (const char *const *note = (const char *[]){" (", " [", "[abi:", NULL};
       *note != NULL && TextWidth(shorter->str) > width; note++) {
    const char *found = strstr(shorter->str, *note);
    if (found != NULL && found != shorter->str)
      g_string_truncate(shorter, (size_t)(found - shorter->str));
  }
  return ShortenText(shorter->str, width);
}

// `name`, shortened to leave room for `tag`, which this frees.
static char *TagName(const char *name, size_t width, char *tag) {
  g_autofree char *shorter = ShortenName(name, width - MIN(TextWidth(tag), width));
  char *tagged = g_strconcat(shorter, tag, NULL);
  g_free(tag);
  return tagged;
}

// The label of `name`, with the first word in which it differs from `rival`: "Parse<…> [Insitu]".
// The word gets only the room that the function's own name leaves.
static char *HintAtDifference(const char *name, const char *rival, size_t width) {
  const char *start = name;
  for (; *start != '\0' && *start == *rival; rival++)
    start++;
  while (start > name && IsInWord(start[-1]) && (IsInWord(*start) || IsInWord(*rival)))
    start--;
  while (*start != '\0' && !IsInWord(*start))
    start++;
  size_t length = 0;
  while (IsInWord(start[length]))
    length++;
  g_autofree char *word = g_strndup(start, length);
  g_autofree char *hint = ShortenText(word, MAX_HINT_WIDTH);
  g_autofree char *own = OwnName(name);
  if (length == 0 || TextWidth(own) + TextWidth(hint) + strlen(" []") > width)
    return ShortenName(name, width);
  return TagName(name, width, g_strdup_printf(" [%s]", hint));
}

GStrv LabelNames(const char *const *names, size_t count, size_t width) {
  GStrv labels = g_new0(char *, count + 1);
  g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) rivals = g_hash_table_new(g_str_hash, g_str_equal); // of a name
  for (size_t i = 0; i < count; i++) {
    labels[i] = ShortenName(names[i], width);
    char *first = g_hash_table_lookup(firsts, labels[i]);
    if (first == NULL) {
      g_hash_table_insert(firsts, g_strdup(labels[i]), (char *)names[i]);
    } else if (!g_str_equal(first, names[i])) {
      g_hash_table_insert(rivals, (char *)names[i], first);
      g_hash_table_insert(rivals, first, (char *)names[i]);
    }
  }

  // A name without rivals keeps its label, and so does one that is whole.
  g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal); // to a name
  for (size_t i = 0, number = 0; i < count; i++) {
    const char *rival = g_hash_table_lookup(rivals, names[i]);
    if (rival == NULL || g_str_equal(labels[i], names[i]))
      continue;
    char *label = g_strdup(g_hash_table_lookup(given, names[i]));
    if (label == NULL) {
      label = HintAtDifference(names[i], rival, width);
      while (g_hash_table_contains(firsts, label)) {
        g_free(label);
        label = TagName(names[i], width, g_strdup_printf(" #%zu", ++number));
      }
      g_hash_table_add(firsts, g_strdup(label));
      g_hash_table_insert(given, (char *)names[i], label);
    }
    g_free(labels[i]);
    labels[i] = label;
  }
  return labels;
}

char *OwnName(const char *name) {
  g_autofree char *bare = BareName(name);
  GString *own = g_string_new(bare);
  DropScopes(own, 0, false);
  return g_string_free(own, false);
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
