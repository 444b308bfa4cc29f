#include "benchmarks/course/answers.h"

#include <jansson.h>
#include <string.h>

#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define QUOTES "[\\s\"'`‘’“”]*"
#define ANSWER_LINE "^[\\s*-]*([\\w][\\w -]*?)\\s*[:=]" QUOTES "(.*?)" QUOTES "$"

// A longer line is prose, on which the pattern would be slow.
enum { LONGEST_ANSWER_LINE = 200 };

static void ClearAnswer(void *answer) {
  g_free(((Answer *)answer)->key);
  g_free(((Answer *)answer)->value);
}

GArray *ParseAnswers(const GString *bytes, GError **error) {
  if (strlen(bytes->str) != bytes->len) {
    SetError(error, "The file is not plain text in UTF-8. Save it as that.");
    return NULL;
  }
  // Compatibility form makes plain characters of no-break spaces and full-width digits.
  g_autofree char *valid = DecodeText(bytes);
  g_autofree char *text = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
  g_auto(GStrv) lines = g_strsplit_set(text, strchr(text, '\n') != NULL ? "\n" : "\r", -1);
  g_autoptr(GRegex) pattern = g_regex_new(ANSWER_LINE, 0, 0, NULL);

  GArray *answers = NEW_GARRAY(Answer);
  g_array_set_clear_func(answers, ClearAnswer);
  for (unsigned at = 0; lines[at] != NULL; at++) {
    g_autoptr(GMatchInfo) match = NULL;
    const char *line = g_strstrip(g_strdelimit(lines[at], "#", '\0'));
    if (strlen(line) > LONGEST_ANSWER_LINE || !g_regex_match(pattern, line, 0, &match))
      continue;
    Answer answer = {g_strdelimit(g_match_info_fetch(match, 1), " -", '_'),
                     g_match_info_fetch(match, 2), at + 1};
    if (*answer.value != '\0')
      g_array_append_val(answers, answer);
    else
      ClearAnswer(&answer);
  }
  return answers;
}

// An exhibit gives way to blanks, so that the lines behind it keep their numbers.
GPtrArray *TakeExhibits(GString *bytes) {
  GPtrArray *exhibits = g_ptr_array_new_with_free_func(g_free);
  const char *end = bytes->str + bytes->len;
  for (char *at = bytes->str; (at = strchr(at, '{')) != NULL;) {
    json_error_t stop;
    json_auto_t *object = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK, &stop);
    size_t size = (size_t)MAX(stop.position, 1);
    if (object != NULL)
      g_ptr_array_add(exhibits, g_strndup(at, size));
    for (; size > 0; size--, at++)
      if (object != NULL && *at != '\n')
        *at = ' ';
  }
  return exhibits;
}

const Answer *FindAnswer(const GArray *answers, const char *key, GError **error) {
  const Answer *found = NULL;
  FOR_EACH (Answer, answer, answers) {
    if (g_ascii_strcasecmp(answer->key, key) != 0)
      continue;
    if (found != NULL && !g_str_equal(found->value, answer->value)) {
      SetError(error, "Lines %u and %u give different answers. Keep one.", found->line,
               answer->line);
      return NULL;
    }
    found = answer;
  }
  if (found == NULL)
    SetError(error, "No answer. It goes on a line that starts with '%s:'.", key);
  return found;
}

static bool Matches(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, 0, 0);
}

static bool ReadDigits(const Answer *answer, bool is_whole, const char *digits, double *number,
                       GError **error) {
  g_autoptr(GString) plain = g_string_new(digits);
  bool is_grouped = Matches("^[1-9]\\d{0,2}([,. '’])\\d{3}(\\1\\d{3})*$", digits);
  if (is_grouped && is_whole) {
    g_string_truncate(plain, 0);
    for (const char *at = digits; *at != '\0'; at++)
      if (g_ascii_isdigit(*at))
        g_string_append_c(plain, *at);
  } else if (is_grouped && strchr(digits, ',') != NULL) {
    return SetError(error,
                    "Line %u: the comma in '%s' could mark decimals or thousands. Use a point for "
                    "decimals, and nothing for thousands.",
                    answer->line, answer->value);
  }
  if (!Matches("^(\\d+[.,]?\\d*|[.,]\\d+)([eE][-+]?\\d+)?$", plain->str))
    return SetError(error, "Line %u: '%s' is not a number.", answer->line, answer->value);
  *number = g_ascii_strtod(g_strdelimit(plain->str, ",", '.'), NULL);
  return true;
}

bool ReadNumber(const Answer *answer, bool is_whole, const char *units, double *number,
                GError **error) {
  g_auto(GStrv) parts = g_regex_split_simple("^[~≈+]?\\s*([\\d.,][\\d.,'’ ]*(?:[eE][-+]?\\d+)?)",
                                             answer->value, 0, 0);
  if (g_strv_length(parts) < 2)
    return SetError(error, "Line %u: '%s' is not a number of zero or more.", answer->line,
                    answer->value);
  const char *unit = parts[2] != NULL ? g_strstrip(parts[2]) : "";
  g_autofree char *pattern = g_strdup_printf("(?i)^(%s)?\\.?$", units != NULL ? units : "");
  if (!Matches(pattern, unit))
    return SetError(error, "Line %u: '%s' has '%s' behind the number. Give it alone%s.",
                    answer->line, answer->value, unit,
                    units != NULL ? ", in the unit that the question names" : "");
  return ReadDigits(answer, is_whole, g_strchomp(parts[1]), number, error);
}

bool IsWord(const Answer *answer, const char *word) {
  g_autofree char *literal = g_regex_escape_string(word, -1);
  g_autofree char *pattern = g_strdup_printf("(?i)^%s\\s*(\\(\\))?\\.?$", literal);
  return Matches(pattern, answer->value);
}
