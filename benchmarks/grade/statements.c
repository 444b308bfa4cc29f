#include "benchmarks/grade/statements.h"

#include <stdbool.h>
#include <string.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define BYTE_ORDER_MARK "\\xef\\xbb\\xbf"
#define PASSED_OVER                                                                                \
  "//[^\\r\\n]*|/\\*.*?\\*/|#\\s*include\\s*<(?:atpos/)?\\w+\\.h>|" BYTE_ORDER_MARK
#define LITERAL "\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])*+'"
#define TOKEN "(?:" PASSED_OVER ")|(" LITERAL "|\\w+|%:|<<|>>|[=!<>]=|&&|\\+\\+|--|\\S)"

// A statement gives an odd hash. Even ones follow it, its marks: one for each thing that it
// touches. A declaration's own hash is even too, so that tidying an unused one away is free.
#define FIGURE_PREFIX "seen_"

enum { TOKENS_A_MARK = 64 };

// The statement that is being read.
typedef struct {
  uint32_t hash;
  uint32_t tokens;
  guint place; // of its hash, which is filled in at its end
  const char *last_word;
  bool declares;
  bool assigns;
  bool has_list; // of initial values
} Statement;

static bool IsMark(StatementHash hash) {
  return hash % 2 == 0;
}

static void EndStatement(Statement *statement, GArray *hashes) {
  if (statement->tokens > 0)
    g_array_index(hashes, StatementHash, statement->place) =
        (StatementHash)(statement->hash >> 16 << 1 | !statement->declares);
  *statement = (Statement){0};
}

// A closing brace belongs to the statement in front of it, even behind its semicolon.
static bool EndsStatement(const char *token, const char *next, int parentheses) {
  return parentheses == 0 && (*token == ';' || *token == '}') && *next != '}' && *next != ';';
}

static bool IsAmong(const char *token, const char *first, const char *second, const char *third) {
  return g_str_equal(token, first) || g_str_equal(token, second) || g_str_equal(token, third);
}

static bool StartsDeclaration(const char *token, const char *next) {
  static const char *const keywords[] = {"return", "else", "goto", "do", "case", NULL};
  return g_ascii_isalpha(*token) && g_ascii_isalpha(*next) && !g_strv_contains(keywords, token);
}

// A name for what the token touches, or NULL. Words such as static can hide an outer name.
static const char *TouchedBy(const char *token, const Statement *statement) {
  if (IsAmong(token, "=", "++", "--"))
    return statement->last_word != NULL ? statement->last_word : token;
  bool is_touch = IsAmong(token, "&", "static", "enum") || g_str_has_prefix(token, FIGURE_PREFIX) ||
                  (statement->has_list && *token == ',');
  return is_touch ? token : statement->tokens % TOKENS_A_MARK == 0 ? "" : NULL;
}

static void AddToken(Statement *statement, const char *token, GArray *hashes) {
  if (statement->tokens++ == 0) {
    statement->place = hashes->len;
    g_array_set_size(hashes, hashes->len + 1);
  }
  statement->hash = (statement->hash ^ statement->hash >> 15 ^ g_str_hash(token)) * 2654435761U;
  const char *touched = TouchedBy(token, statement);
  if (touched != NULL) {
    StatementHash mark = (StatementHash)(2 * g_str_hash(touched));
    g_array_append_val(hashes, mark);
  }
  if (g_ascii_isalpha(*token))
    statement->last_word = token;
}

static GRegex *NewPattern(const char *pattern) {
  return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

// Ends with an empty token.
static GPtrArray *SplitIntoTokens(const char *source) {
  g_autoptr(GRegex) splice = NewPattern("\\\\[ \\t]*(\\r\\n?|\\n)");
  g_autofree char *text = g_regex_replace_literal(splice, source, -1, 0, "", 0, NULL);
  g_autoptr(GRegex) pattern = NewPattern(TOKEN);
  g_autoptr(GMatchInfo) match = NULL;
  GPtrArray *tokens = g_ptr_array_new_with_free_func(g_free);
  for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL))
    if (g_match_info_get_match_count(match) > 1)
      g_ptr_array_add(tokens, g_match_info_fetch(match, 1));
  g_ptr_array_add(tokens, g_strdup(""));
  return tokens;
}

GArray *HashStatements(const char *source, GError **error) {
  g_autoptr(GPtrArray) tokens = SplitIntoTokens(source);
  g_autoptr(GArray) hashes = NEW_GARRAY(StatementHash);
  Statement statement = {0};
  int parentheses = 0;
  int braces = 0;
  for (char **token = (char **)tokens->pdata; **token != '\0'; token++) {
    if (**token == '#' || g_str_equal(*token, "%:")) {
      SetError(error,
               "A repair has no directive but #include <NAME.h>. For a constant, use an enum.");
      return NULL;
    }
    statement.declares |= statement.tokens == 0 && StartsDeclaration(token[0], token[1]);
    AddToken(&statement, *token, hashes);
    statement.assigns |= g_str_equal(*token, "=");
    statement.has_list |= **token == '{' && (statement.assigns || parentheses > 0);
    parentheses += (**token == '(') - (**token == ')');
    bool opens_definition = **token == '{' && braces == 0;
    braces += (**token == '{') - (**token == '}');
    if (opens_definition || EndsStatement(token[0], token[1], parentheses))
      EndStatement(&statement, hashes);
  }
  EndStatement(&statement, hashes);
  return g_steal_pointer(&hashes);
}

// Levenshtein's distance, except that removing a mark is free. row[at]
// is the distance between what has been read of `after` and the first `at` hashes of `before`.
uint32_t CountChanges(const GArray *before, const GArray *after) {
  const StatementHash *old = &g_array_index(before, StatementHash, 0);
  g_autofree uint32_t *row = NEW_ZEROED(uint32_t, before->len + 1);
  for (uint32_t at = 0; at < before->len; at++)
    row[at + 1] = row[at] + !IsMark(old[at]);
  FOR_EACH (StatementHash, hash, after) {
    uint32_t diagonal = row[0]++;
    for (uint32_t at = 0; at < before->len; at++) {
      uint32_t replaced = diagonal + (old[at] != *hash);
      uint32_t added = row[at + 1] + 1;
      uint32_t removed = row[at] + !IsMark(old[at]);
      diagonal = row[at + 1];
      row[at + 1] = MIN(replaced, MIN(added, removed));
    }
  }
  return row[before->len];
}
