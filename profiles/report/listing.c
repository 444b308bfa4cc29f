// A listing is a set of ranges of lines, each filled in from the rows that have figures.
#include "profiles/report/listing.h"

#include <math.h>

#include "profiles/analysis/order.h"
#include "profiles/analysis/source_text.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

enum { TAB_WIDTH = 8 };

typedef struct {
  uint32_t source;
  uint32_t first, last;
} Range;

static const char *TextOfSource(const Profile *profile, uint32_t source) {
  const char *text = g_array_index(profile->sources, SourceFile, source).text;
  return text != NULL ? text : "";
}

static uint32_t CountLines(const char *text) {
  uint32_t count = 0;
  for (; *text != '\0'; text++)
    count += *text == '\n' || text[1] == '\0';
  return count;
}

static void AddSurroundings(GArray *ranges, GArray *rows, size_t most) {
  for (guint i = 0; i < MIN(rows->len, most); i++) {
    const LineRow *row = &g_array_index(rows, LineRow, i);
    uint32_t first = row->number - MIN(row->number, LINES_OF_CONTEXT);
    uint32_t last = row->number + MIN(UINT32_MAX - row->number, LINES_OF_CONTEXT);
    g_array_append_val(ranges, ((Range){row->source, first, last}));
  }
}

static void AddHeldLines(GArray *ranges, const Profile *profile, uint32_t source) {
  const char *text = TextOfSource(profile, source);
  for (uint32_t number = 1; *text != '\0'; number++) {
    size_t length = strcspn(text, "\n");
    if (length > 0)
      g_array_append_val(ranges, ((Range){source, number, number}));
    text += length + (text[length] == '\n');
  }
}

static int CompareTotals(const void *left, const void *right) {
  return LargerTimeFirst(((const LineRow *)left)->total_seconds,
                         ((const LineRow *)right)->total_seconds);
}

static int CompareRanges(const void *left_range, const void *right_range) {
  const Range *left = left_range;
  const Range *right = right_range;
  if (left->source != right->source)
    return left->source < right->source ? -1 : 1;
  return (left->first > right->first) - (left->first < right->first);
}

static GArray *ChooseRanges(const LineView *view, size_t top) {
  GArray *ranges = NEW_GARRAY(Range);
  if (view->is_timed) {
    AddSurroundings(ranges, view->hottest, top);
    g_autoptr(GArray) by_total = g_array_copy(view->lines);
    g_array_sort(by_total, CompareTotals);
    AddSurroundings(ranges, by_total, view->name != NULL ? top : 0);
  } else {
    AddSurroundings(ranges, view->lines, SIZE_MAX);
    for (uint32_t source = 0; source < view->profile->sources->len; source++)
      if (view->is_chosen[source] && !view->is_function)
        AddHeldLines(ranges, view->profile, source);
  }
  g_array_sort(ranges, CompareRanges);
  return ranges;
}

// Joins ranges that overlap, or have a single line between them.
static void JoinRanges(GArray *ranges) {
  guint kept = 0;
  FOR_EACH (Range, range, ranges) {
    Range *last = &g_array_index(ranges, Range, kept > 0 ? kept - 1 : 0);
    if (kept > 0 && last->source == range->source && range->first <= (uint64_t)last->last + 2)
      last->last = MAX(last->last, range->last);
    else
      g_array_index(ranges, Range, kept++) = *range;
  }
  g_array_set_size(ranges, kept);
}

static void AddPlainLines(GArray *listing, uint32_t source, uint64_t first, uint64_t end) {
  for (uint64_t number = MAX(first, 1); number < end; number++)
    g_array_append_val(listing, ((LineRow){source, (uint32_t)number, NO_FUNCTION, UNKNOWN_COUNT,
                                           NAN, NAN, NAN, NAN, NAN}));
}

GArray *ListLines(const LineView *view, size_t top) {
  g_autoptr(GArray) ranges = ChooseRanges(view, top);
  JoinRanges(ranges);
  GArray *listing = NEW_GARRAY(LineRow);
  guint next_row = 0;
  uint64_t text_end = 0;
  FOR_EACH (Range, range, ranges) {
    if (range == &g_array_index(ranges, Range, 0) || range[-1].source != range->source)
      text_end = (uint64_t)CountLines(TextOfSource(view->profile, range->source)) + 1;
    uint64_t number = range->first;
    for (; next_row < view->with_callees->len; next_row++) {
      const LineRow *row = &g_array_index(view->with_callees, LineRow, next_row);
      if (row->source > range->source ||
          (row->source == range->source && row->number > range->last))
        break;
      if (row->source < range->source || row->number < range->first)
        continue;
      AddPlainLines(listing, range->source, number, MIN(row->number, text_end));
      g_array_append_val(listing, *row);
      number = (uint64_t)row->number + 1;
    }
    AddPlainLines(listing, range->source, number, MIN((uint64_t)range->last + 1, text_end));
  }
  return listing;
}

struct SourceTexts {
  const Profile *profile;
  GPtrArray **lines; // by source; NULL until one of its lines is asked for
};

SourceTexts *NewSourceTexts(const Profile *profile) {
  SourceTexts *texts = g_new(SourceTexts, 1);
  *texts = (SourceTexts){profile, NEW_ZEROED(GPtrArray *, profile->sources->len)};
  return texts;
}

void FreeSourceTexts(SourceTexts *texts) {
  for (guint source = 0; source < texts->profile->sources->len; source++)
    g_clear_pointer(&texts->lines[source], g_ptr_array_unref);
  g_free(texts->lines);
  g_free(texts);
}

static char *ExpandTabs(const char *text, size_t length) {
  g_autoptr(GString) expanded = g_string_new(NULL);
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\t')
      AppendSpaces(expanded, TAB_WIDTH - expanded->len % TAB_WIDTH);
    else
      g_string_append_c(expanded, text[i]);
  }
  return g_strchomp(PrintableText(expanded->str));
}

const char *TextOfLine(SourceTexts *texts, const LineRow *line) {
  GPtrArray **lines = &texts->lines[line->source];
  if (*lines == NULL) {
    *lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = TextOfSource(texts->profile, line->source); *at != '\0';) {
      size_t length = strcspn(at, "\n");
      g_ptr_array_add(*lines, ExpandTabs(at, length));
      at += length + (at[length] == '\n');
    }
  }
  return line->number >= 1 && line->number <= (*lines)->len ? (*lines)->pdata[line->number - 1]
                                                            : "";
}
