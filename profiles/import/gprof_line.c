// Scanners for the words of a gprof row. One that fails leaves the cursor where it was.
#include "profiles/import/gprof_line.h"

#include <math.h>

#include "profiles/import/text_lines.h"

#define DASHES "-–—"

enum { MAX_INDEX_DIGITS = 9, SHORTEST_RULE = 3 };

static bool EndWord(char **cursor, char *end) {
  if (*end != ' ' && *end != '\0')
    return false;
  *cursor = end + (*end == ' ');
  return true;
}

bool ScanGprofDecimal(char **cursor, double *value) {
  char *start = *cursor;
  size_t whole = strspn(start, DIGITS);
  if (whole == 0 || whole > MAX_DIGITS || (start[whole] != '.' && start[whole] != ','))
    return false;
  size_t fraction = strspn(start + whole + 1, DIGITS);
  if (fraction == 0 || fraction > MAX_DIGITS || !EndWord(cursor, start + whole + 1 + fraction))
    return false;
  char number[2 * MAX_DIGITS + 2] = {0};
  memcpy(number, start, whole + 1 + fraction);
  number[whole] = '.';
  *value = g_ascii_strtod(number, NULL);
  return true;
}

static bool ScanDigits(char **cursor, uint64_t *value) {
  size_t length = strspn(*cursor, DIGITS);
  if (length == 0 || length > MAX_DIGITS)
    return false;
  *value = g_ascii_strtoull(*cursor, cursor, 10);
  return true;
}

// "n", "n/all" or "n+recursive". The recursive calls are left to the function's arc to itself.
static bool ScanCalls(char **cursor, GprofLine *row) {
  char *at = *cursor;
  uint64_t calls = 0;
  uint64_t second = UNKNOWN_COUNT;
  if (!ScanDigits(&at, &calls))
    return false;
  char separator = *at;
  if (separator == '/' || separator == '+') {
    at++;
    if (!ScanDigits(&at, &second))
      return false;
  }
  if (!EndWord(cursor, at))
    return false;
  row->calls = calls;
  row->callee_calls = separator == '/' ? second : UNKNOWN_COUNT;
  return true;
}

// Cuts " [12]" off the end, or " (12)" as gprof writes it for a function that it does not list.
static uint32_t CutIndex(char *label) {
  char *space = strrchr(label, ' ');
  if (space == NULL || (space[1] != '[' && space[1] != '('))
    return 0;
  char *digits = space + 2;
  size_t length = strspn(digits, DIGITS);
  if (length == 0 || length > MAX_INDEX_DIGITS ||
      !g_str_equal(digits + length, space[1] == '[' ? "]" : ")"))
    return 0;
  *space = '\0';
  return (uint32_t)g_ascii_strtoull(digits, NULL, 10);
}

// Cuts " <cycle 1>" off the end, in whatever language. A template's "<int, 1>" follows no space.
static void CutCycle(char *label) {
  char *open = strrchr(label, '<');
  if (open == NULL || open == label || open[-1] != ' ')
    return;
  const char *space = strchr(open, ' ');
  if (space != NULL && g_ascii_isdigit(space[1]) &&
      g_str_equal(space + 1 + strspn(space + 1, DIGITS), ">"))
    open[-1] = '\0';
}

static bool ScanLabel(char *rest, GprofLine *row) {
  if (*rest == '\0' || g_ascii_isdigit(*rest))
    return false;
  row->index = CutIndex(rest);
  CutCycle(rest);
  row->label = rest;
  return true;
}

// People who retype a table put dashes into those.
static void SkipEmptyCells(char **cursor) {
  while (strspn(*cursor, DASHES) > 0 && EndWord(cursor, *cursor + strspn(*cursor, DASHES)))
    continue;
}

static GprofShape ScanFlatRow(char *rest, GprofLine *row) {
  double self_per_call = 0;
  double total_per_call = 0;
  SkipEmptyCells(&rest);
  if (ScanCalls(&rest, row) && ScanGprofDecimal(&rest, &self_per_call)) {
    if (!ScanGprofDecimal(&rest, &total_per_call))
      return GPROF_BROKEN_ROW;
    row->children_per_call = fmax(total_per_call - self_per_call, 0);
  }
  SkipEmptyCells(&rest);
  return ScanLabel(rest, row) ? GPROF_FLAT_ROW : GPROF_BROKEN_ROW;
}

// The column holds six characters, so an index of five digits loses its closing bracket.
static GprofShape ScanEntry(char *line, GprofLine *row) {
  char *rest = line + 1 + strspn(line + 1, DIGITS);
  if (!EndWord(&rest, rest + (*rest == ']')) || !ScanGprofDecimal(&rest, &row->percent))
    return GPROF_PROSE;
  if (!ScanGprofDecimal(&rest, &row->self) || !ScanGprofDecimal(&rest, &row->children))
    return GPROF_BROKEN_ROW;
  SkipEmptyCells(&rest);
  ScanCalls(&rest, row);
  return ScanLabel(rest, row) && row->index != 0 ? GPROF_ENTRY : GPROF_BROKEN_ROW;
}

static GprofShape ScanRow(char *line, GprofLine *row) {
  double decimals[3];
  size_t count = 0;
  while (count < G_N_ELEMENTS(decimals) && ScanGprofDecimal(&line, &decimals[count]))
    count++;
  if (count == 1)
    return GPROF_PROSE;
  if (count == 3) {
    row->percent = decimals[0];
    row->cumulative = decimals[1];
    row->self = decimals[2];
    return ScanFlatRow(line, row);
  }
  if (count == 2) {
    row->self = decimals[0];
    row->children = decimals[1];
  }
  if (ScanCalls(&line, row) && ScanLabel(line, row) && row->index != 0)
    return GPROF_ARC;
  return count == 2 ? GPROF_BROKEN_ROW : GPROF_PROSE;
}

GprofLine ClassifyGprofLine(char *line) {
  GprofLine row = {.percent = NAN,
                   .cumulative = NAN,
                   .self = NAN,
                   .children = NAN,
                   .children_per_call = NAN,
                   .calls = UNKNOWN_COUNT,
                   .callee_calls = UNKNOWN_COUNT};
  size_t dashes = strspn(line, "-");
  if (dashes >= SHORTEST_RULE && line[dashes] == '\0')
    row.shape = GPROF_RULE;
  else
    row.shape = *line == '[' ? ScanEntry(line, &row) : ScanRow(line, &row);
  return row;
}

GprofPlace SplitGprofLabel(const char *label) {
  const char *colon = strrchr(label, ':');
  const char *open = colon != NULL ? g_strrstr_len(label, colon - label, " (") : NULL;
  size_t digits = open != NULL ? strspn(colon + 1, DIGITS) : 0;
  if (digits == 0 || digits > MAX_INDEX_DIGITS || !g_str_has_suffix(label, ")"))
    return (GprofPlace){.name = g_strdup(label)};
  return (GprofPlace){
      .name = g_strndup(label, (size_t)(open - label)),
      .file = g_strndup(open + 2, (size_t)(colon - open - 2)),
      .line = (uint32_t)g_ascii_strtoull(colon + 1, NULL, 10),
  };
}
