#include "benchmarks/grade/statements.h"

#include <stdbool.h>
#include <string.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define BYTE_ORDER_MARK "\\xef\\xbb\\xbf"
#define PASSED_OVER                                                                                \
  "//[^\\r\\n]*|/\\*.*?\\*/|#\\s*include\\s*<(?:atpos/)?\\w+\\.h>|" BYTE_ORDER_MARK
#define LITERAL "\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])*+'"
#define TOKEN "(?:" PASSED_OVER ")|(" LITERAL "|\\w+|%:|[=!<>]=|&&|\\+\\+|--|\\S)"

enum { TOKENS_A_STATEMENT = 64 };

// Follows the hash of a statement once for each further one that it counts as.
static const StatementHash extra = 0;

// The statement that is being read.
typedef struct {
  uint32_t hash;
  uint32_t tokens;
  uint32_t effects;
  bool has_list; // of initial values
} Statement;

static void EndStatement(Statement *statement, GArray *hashes) {
  if (statement->tokens == 0)
    return;
  StatementHash hash = (StatementHash)(1 + statement->hash % UINT16_MAX);
  g_array_append_val(hashes, hash);
  uint32_t weight = MAX(statement->effects, 1 + statement->tokens / TOKENS_A_STATEMENT);
  while (--weight > 0)
    g_array_append_val(hashes, extra);
  *statement = (Statement){0};
}

// A closing brace belongs to the statement in front of it, even behind its semicolon.
static bool EndsStatement(const char *token, const char *next, int parentheses) {
  return parentheses == 0 && (*token == ';' || *token == '}') && *next != '}' && *next != ';';
}

// A structure's new value changes each member that it lists.
static bool IsEffect(const char *token, bool is_in_list) {
  return g_strv_contains((const char *[]){"=", "++", "--", "&", NULL}, token) ||
         (is_in_list && *token == ',');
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
  for (char **token = (char **)tokens->pdata; **token != '\0'; token++) {
    if (**token == '#' || g_str_equal(*token, "%:")) {
      SetError(error,
               "A repair has no directive but #include <NAME.h>. For a constant, use an enum.");
      return NULL;
    }
    statement.hash = (statement.hash ^ g_str_hash(*token)) * 16777619;
    statement.tokens++;
    statement.effects += IsEffect(*token, statement.has_list);
    statement.has_list |= *token[0] == '{' && (statement.effects > 0 || parentheses > 0);
    parentheses += (**token == '(') - (**token == ')');
    if (EndsStatement(token[0], token[1], parentheses))
      EndStatement(&statement, hashes);
  }
  EndStatement(&statement, hashes);
  return g_steal_pointer(&hashes);
}

// Levenshtein's distance, except that removing a statement counts once however long it was. row[at]
// is the distance between what has been read of `after` and the first `at` hashes of `before`.
uint32_t CountChanges(const GArray *before, const GArray *after) {
  const StatementHash *old = &g_array_index(before, StatementHash, 0);
  g_autofree uint32_t *row = NEW_ZEROED(uint32_t, before->len + 1);
  for (uint32_t at = 0; at < before->len; at++)
    row[at + 1] = row[at] + (old[at] != extra);
  FOR_EACH (StatementHash, hash, after) {
    uint32_t diagonal = row[0]++;
    for (uint32_t at = 0; at < before->len; at++) {
      uint32_t replaced = diagonal + (old[at] != *hash);
      uint32_t added = row[at + 1] + 1;
      uint32_t removed = row[at] + (old[at] != extra);
      diagonal = row[at + 1];
      row[at + 1] = MIN(replaced, MIN(added, removed));
    }
  }
  return row[before->len];
}
