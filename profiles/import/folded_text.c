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

typedef struct {
  SampledStacks stacks;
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
  for (char *rest = line; rest != NULL && (rest == line || *rest != '\0');)
    if (!PushFrame(&reader->stacks, CutMark(g_strstrip(strsep(&rest, ";"))), NULL, error))
      return false;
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
  Reader reader = {.stacks = NewSampledStacks("folded", "samples")};
  Profile *profile = NULL;
  if (ReadStacks(&reader, (TextLines){.rest = copy}, error)) {
    double total = reader.stacks.profile->total_seconds;
    bool is_count = !reader.has_fractions && total <= MAX_WEIGHT;
    profile = FinishSampledStacks(&reader.stacks, is_count ? (uint64_t)total : UNKNOWN_COUNT);
  }
  ClearSampledStacks(&reader.stacks);
  return profile;
}
