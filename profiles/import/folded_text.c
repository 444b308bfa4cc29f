// Names may hold spaces, so the weight is the last word of a line.
#include "profiles/import/folded_text.h"

#include <math.h>

#include "profiles/import/sampled_stacks.h"
#include "profiles/import/text_lines.h"
#include "profiles/support/error.h"

#define MAX_WEIGHT 1e18

static const char *LastWord(const char *line) {
  const char *space = strrchr(line, ' ');
  return space != NULL ? space + 1 : line;
}

// NAN unless the word is a number of 0 or more.
static double ParseWeight(const char *word) {
  char *end = NULL;
  double weight = g_ascii_strtod(word, &end);
  return g_ascii_isdigit(*word) && *end == '\0' && strpbrk(word, "xX") == NULL ? weight : NAN;
}

bool LooksFolded(const char *line) {
  const char *semicolon = strchr(line, ';');
  return (semicolon != NULL && g_ascii_isgraph(semicolon[1])) ||
         (LastWord(line) != line && g_ascii_isdigit(LastWord(line)[*LastWord(line) == '-']));
}

// flamegraph.pl colours a frame by a mark such as "_[k]" for the kernel or "_[i]" for inlined.
static const char *CutMark(char *name) {
  char *mark = strrchr(name, '_');
  if (mark != NULL && g_strv_contains((const char *[]){"_[k]", "_[i]", "_[j]", "_[w]", NULL}, mark))
    *mark = '\0';
  return *name != '\0' ? name : UNKNOWN_FUNCTION;
}

#define PPROF_ADDRESS "<[0-9a-f]{16}>"

// "int Twice<int>(int)": the last space outside all brackets, before the parameters.
static const char *SkipReturnType(const char *name) {
  const char *start = name;
  int depth = 0;
  for (const char *at = name; *at != '\0'; at++) {
    if (depth == 0 &&
        (g_str_has_prefix(at, "operator") || (*at == '(' && at > start && at[-1] != ':')))
      break;
    depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    if (*at == ' ' && depth == 0)
      start = at + 1;
  }
  return start;
}

// google-pprof adds addresses, versions and the marks of clones, which the kit's own names lack.
static char *CleanPprofText(const char *text) {
  g_autoptr(GRegex) marks =
      g_regex_new("(?:\\.(?:isra|part|constprop|cold|lto_priv)(?:\\.\\d+)?| \\[clone "
                  "[\\w.]*\\]|@@?[\\w.]+|" PPROF_ADDRESS "|\\[inline\\])++(?=;| +\\d+\\s*$)",
                  G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace_literal(marks, text, -1, 0, "", 0, NULL);
}

typedef struct {
  SampledStacks stacks;
  bool is_from_pprof;
  size_t lines;
  size_t lines_with_two_weights;
  bool has_fractions;
} Reader;

static bool ReadStack(Reader *reader, char *line, GError **error) {
  const char *word = LastWord(line);
  double weight = ParseWeight(word);
  if (isnan(weight))
    return SetError(error,
                    "a folded stack ends in a space and a count of 0 or more, as in "
                    "'main;parse 12', not in '%.40s'",
                    word);
  if (weight > MAX_WEIGHT)
    return SetError(error, "the count is larger than the limit of %g", MAX_WEIGHT);
  line[word > line ? word - line - 1 : 0] = '\0';
  reader->lines++;
  reader->lines_with_two_weights += LastWord(line) != line && !isnan(ParseWeight(LastWord(line)));
  reader->has_fractions |= weight != floor(weight);

  // Some profilers end every frame with a semicolon, the last one too.
  for (char *rest = line; rest != NULL && (rest == line || *rest != '\0');) {
    const char *name = CutMark(g_strstrip(strsep(&rest, ";")));
    if (!PushFrame(&reader->stacks, reader->is_from_pprof ? SkipReturnType(name) : name, NULL,
                   error))
      return false;
  }
  EndStack(&reader->stacks, weight);
  return true;
}

static bool ReadStacks(Reader *reader, TextLines lines, GError **error) {
  for (char *line; (line = ReadTextLine(&lines)) != NULL;) {
    bool is_comment = *line == '#' && strchr(line, ';') == NULL;
    if (*line != '\0' && !is_comment && !ReadStack(reader, line, error)) {
      g_prefix_error(error, "line %zu: ", lines.number);
      return false;
    }
  }
  if (reader->lines == 0)
    return SetError(error, "no folded stack found");
  if (reader->lines_with_two_weights == reader->lines)
    return SetError(error, "every stack has two counts, as difffolded.pl writes them; give its two "
                           "inputs to 'atpos-prof diff'");
  return true;
}

Profile *ParseFoldedText(const char *text, size_t size, GError **error) {
  g_autofree char *copy = g_strndup(text, size);
  Reader reader = {.stacks = NewSampledStacks("folded", "samples"),
                   .is_from_pprof = g_regex_match_simple(PPROF_ADDRESS, copy, G_REGEX_RAW, 0)};
  g_autofree char *cleaned = reader.is_from_pprof ? CleanPprofText(copy) : NULL;
  Profile *profile = NULL;
  if (ReadStacks(&reader, (TextLines){.rest = cleaned ?: copy}, error)) {
    double total = reader.stacks.profile->total_seconds;
    bool is_count = !reader.has_fractions && total <= MAX_WEIGHT;
    profile = FinishSampledStacks(&reader.stacks, is_count ? (uint64_t)total : UNKNOWN_COUNT);
  }
  ClearSampledStacks(&reader.stacks);
  return profile;
}
