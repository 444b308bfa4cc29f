// One sample, and the lines that it counts for:
//
//   main.c:40      Report(list);              total
//   report.c:12    length += strlen(name);    total, own
//   strlen.S:80    (in libc)                  total, self
//
// On a stack with no line of the project's, own time is the same as self time.
#include "profiles/analysis/line_times.h"

#include <math.h>

typedef struct {
  uint64_t place;      // its source and its number
  uint64_t last_stack; // the last stack that it was found on
  GHashTable *rows;    // from a PathId to a place in `line_times`
} KnownLine;

struct LineSums {
  Profile *profile;
  GHashTable *lines; // KnownLine, by its place
  uint64_t stacks;
};

static void FreeKnownLine(void *line) {
  g_hash_table_unref(((KnownLine *)line)->rows);
  g_free(line);
}

LineSums *NewLineSums(Profile *profile) {
  LineSums *sums = g_new(LineSums, 1);
  *sums = (LineSums){profile,
                     g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, FreeKnownLine), 0};
  return sums;
}

void FreeLineSums(LineSums *sums) {
  if (sums != NULL)
    g_hash_table_unref(sums->lines);
  g_free(sums);
}

static KnownLine *InternLine(LineSums *sums, const LineFrame *frame) {
  uint64_t place = (uint64_t)frame->source << 32 | frame->line;
  KnownLine *line = g_hash_table_lookup(sums->lines, &place);
  if (line == NULL) {
    line = g_new(KnownLine, 1);
    *line = (KnownLine){.place = place, .rows = g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(sums->lines, &line->place, line);
  }
  return line;
}

static LineTime *InternRow(LineSums *sums, const LineFrame *frame) {
  GArray *times = sums->profile->line_times;
  GHashTable *rows = InternLine(sums, frame)->rows;
  gpointer row = NULL;
  if (!g_hash_table_lookup_extended(rows, GUINT_TO_POINTER(frame->path), NULL, &row)) {
    row = GUINT_TO_POINTER(times->len);
    LineTime time = {
        .path = frame->path, .source = frame->source, .line = frame->line, .system_seconds = NAN};
    g_array_append_val(times, time);
    g_hash_table_insert(rows, GUINT_TO_POINTER(frame->path), row);
  }
  return &g_array_index(times, LineTime, GPOINTER_TO_UINT(row));
}

void AddStackLines(LineSums *sums, const LineFrame *frames, size_t depth, double seconds,
                   double system_seconds) {
  const LineFrame *owner = NULL;
  sums->stacks++;
  for (size_t i = depth; i-- > 0;) {
    const LineFrame *frame = &frames[i];
    if (frame->line == 0 || InternLine(sums, frame)->last_stack == sums->stacks)
      continue;
    InternLine(sums, frame)->last_stack = sums->stacks;
    LineTime *time = InternRow(sums, frame);
    time->total_seconds += seconds;
    if (i == depth - 1) {
      time->self_seconds += seconds;
      time->system_seconds = AddTimes(time->system_seconds, system_seconds);
    }
    if (i == depth - 1 || (!frame->is_library && (owner == NULL || owner->is_library)))
      owner = frame;
  }
  if (owner == NULL)
    return;
  LineTime *time = InternRow(sums, owner);
  time->own_seconds += seconds;
  if (owner != &frames[depth - 1])
    time->system_seconds = AddTimes(time->system_seconds, system_seconds);
}
