// Gathers lines into samples. A sample is a heading and then its frames, the innermost first, up to
// a blank line or the next heading.
#include "profiles/import/perf_text.h"

#include <math.h>

#include "profiles/analysis/line_times.h"
#include "profiles/import/perf_line.h"
#include "profiles/import/sampled_stacks.h"
#include "profiles/import/text_lines.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define NANOSECOND 1e-9
#define COMMAND_COMMENT "# cmdline : "

// Events cannot be added up, so the one that says most about time is kept.
typedef enum { EVENT_NONE, EVENT_UNNAMED, EVENT_OTHER, EVENT_CYCLES, EVENT_CLOCK } EventRank;

// The samples of one event.
typedef struct {
  PerfHeading first;
  EventRank rank;
  SampledStacks stacks;
  LineSums *lines;
  GHashTable *source_ids;
  uint64_t samples;
  bool has_stacks;
  bool has_symbols;
} Kept;

typedef struct {
  Kept kept;
  bool is_in_sample; // the next three describe that sample
  PerfHeading heading;
  GArray *frames; // PerfFrame
  bool has_stack;

  const char *command; // from perf's --header, or NULL
  uint64_t samples;    // of all events
  size_t stray_line;   // the first that belongs to no sample, or 0
  bool has_lost_samples;
} Reader;

static EventRank RankEvent(const char *event) {
  if (event == NULL)
    return EVENT_UNNAMED;
  if (g_str_equal(event, "cpu-clock") || g_str_equal(event, "task-clock"))
    return EVENT_CLOCK;
  return g_strv_contains((const char *[]){"cycles", "cpu-cycles", "cpu_cycles", NULL}, event)
             ? EVENT_CYCLES
             : EVENT_OTHER;
}

static bool IsWeighed(const PerfHeading *heading) {
  return heading->event != NULL && heading->period > 0;
}

static void ClearKept(Kept *kept) {
  ClearSampledStacks(&kept->stacks);
  FreeLineSums(kept->lines);
  g_clear_pointer(&kept->source_ids, g_hash_table_unref);
}

static void StartKeeping(Kept *kept, const PerfHeading *heading) {
  ClearKept(kept);
  EventRank rank = RankEvent(heading->event);
  const char *unit = rank == EVENT_CLOCK ? "seconds" : heading->event;
  *kept = (Kept){.first = *heading,
                 .rank = rank,
                 .stacks = NewSampledStacks("perf", IsWeighed(heading) ? unit : "samples"),
                 .source_ids = g_hash_table_new(g_str_hash, g_str_equal)};
  kept->lines = NewLineSums(kept->stacks.profile);
}

static bool IsSystemPath(const char *path) {
  return path != NULL && (g_str_has_prefix(path, "/usr/") || g_str_has_prefix(path, "/lib"));
}

static LineFrame PlaceFrame(Kept *kept, const PerfFrame *frame) {
  if (frame->line == 0)
    return (LineFrame){0};
  Profile *profile = kept->stacks.profile;
  gpointer source = NULL;
  if (!g_hash_table_lookup_extended(kept->source_ids, frame->file, NULL, &source)) {
    source = GUINT_TO_POINTER(profile->sources->len);
    AddSource(profile, frame->file, NULL);
    g_hash_table_insert(kept->source_ids, (void *)frame->file, source);
  }
  return (LineFrame){kept->stacks.top, GPOINTER_TO_UINT(source), frame->line,
                     IsSystemPath(frame->file) || IsSystemPath(frame->object)};
}

// Code without a name is charged to its object, as in the kit's own samples.
static char *NameFrame(const PerfFrame *frame) {
  if (frame->symbol != NULL && !g_str_equal(frame->symbol, UNKNOWN_FUNCTION))
    return g_strdup(frame->symbol);
  if (frame->object == NULL)
    return g_strdup(UNKNOWN_FUNCTION);
  g_autofree char *file = g_path_get_basename(frame->object);
  return g_strdup_printf(*file == '[' ? "%s" : "[%s]", file);
}

static bool KeepSample(Kept *kept, GArray *frames, uint64_t period, GError **error) {
  if (frames->len == 0)
    g_array_set_size(frames, 1);
  g_autofree LineFrame *places = NEW_ZEROED(LineFrame, frames->len);
  for (guint depth = 0; depth < frames->len; depth++) {
    PerfFrame *frame = &g_array_index(frames, PerfFrame, frames->len - 1 - depth);
    // An inlined function has the address of the one that holds it.
    if (depth > 0 && frame->object == NULL && frame->address == frame[1].address)
      frame->object = frame[1].object;
    g_autofree char *name = NameFrame(frame);
    if (!PushFrame(&kept->stacks, name, frame->object, error))
      return false;
    places[depth] = PlaceFrame(kept, frame);
    kept->has_symbols |= frame->symbol != NULL;
  }
  double weight =
      IsWeighed(&kept->first) ? (double)period * (kept->rank == EVENT_CLOCK ? NANOSECOND : 1) : 1;
  AddStackLines(kept->lines, places, frames->len, weight, NAN);
  EndStack(&kept->stacks, weight);
  kept->samples++;
  return true;
}

static bool EndSample(Reader *reader, GError **error) {
  if (!reader->is_in_sample)
    return true;
  reader->is_in_sample = false;
  reader->samples++;
  Kept *kept = &reader->kept;
  if (RankEvent(reader->heading.event) > kept->rank)
    StartKeeping(kept, &reader->heading);
  if (g_strcmp0(reader->heading.event, kept->first.event) != 0)
    return true;
  kept->has_stacks |= reader->has_stack;
  return KeepSample(kept, reader->frames, reader->heading.period, error);
}

static bool StartSample(Reader *reader, PerfHeading heading, GError **error) {
  if (!EndSample(reader, error))
    return false;
  reader->is_in_sample = true;
  reader->heading = heading;
  reader->has_stack = false;
  g_array_set_size(reader->frames, 0);
  PerfFrame frame;
  char *start = heading.rest != NULL ? FindPerfFrame(heading.rest) : NULL;
  if (heading.rest != NULL && ScanPerfFrame(start != NULL ? start : heading.rest, &frame))
    g_array_append_val(reader->frames, frame);
  return true;
}

static bool AddToStack(Reader *reader, const PerfFrame *frame, GError **error) {
  if (!reader->is_in_sample)
    StartSample(reader, (PerfHeading){0}, NULL);
  if (!reader->has_stack)
    g_array_set_size(reader->frames, 0);
  reader->has_stack = true;
  g_array_append_val(reader->frames, *frame);
  return reader->frames->len <= MAX_PROFILE_DEPTH || EndSample(reader, error);
}

static bool ReadLine(Reader *reader, char *line, const TextLines *lines, GError **error) {
  GArray *frames = reader->frames;
  PerfHeading heading;
  PerfFrame frame;
  if (g_str_has_prefix(line, COMMAND_COMMENT))
    reader->command = line + strlen(COMMAND_COMMENT);
  reader->has_lost_samples |= strstr(line, "PERF_RECORD_LOST") != NULL;
  if (*line == '\0' || g_str_has_prefix(line, COMMAND_COMMENT) || StartsExtraFields(line) ||
      strstr(line, "PERF_RECORD_") != NULL)
    return EndSample(reader, error);
  if (ScanPerfHeading(line, &heading))
    return StartSample(reader, heading, error);
  // Only now, since a thread's name may start like a comment.
  if (*line == '#')
    return EndSample(reader, error);
  if (reader->is_in_sample && frames->len > 0 && lines->indent != '\t' &&
      ScanPerfSource(line, &g_array_index(frames, PerfFrame, frames->len - 1)))
    return true;

  // A paste may have lost its tabs. Without stacks or headings, each frame is a sample.
  bool awaits_frames = reader->is_in_sample && (reader->has_stack || frames->len == 0);
  if ((lines->indent == '\t' || awaits_frames) && ScanPerfFrame(line, &frame))
    return AddToStack(reader, &frame, error);
  if (FindPerfFrame(line) != NULL)
    return StartSample(reader, (PerfHeading){.rest = FindPerfFrame(line)}, error);

  // A heading with neither time nor event is known only by the frames below it.
  if (*lines->rest != '\t' && reader->stray_line == 0)
    reader->stray_line = lines->number;
  return EndSample(reader, error);
}

// A text that was cut off ends in the middle of a frame, before its object.
static void DropCutSample(Reader *reader, size_t last_line) {
  const Profile *profile = reader->kept.stacks.profile;
  if (!reader->is_in_sample || profile == NULL || FunctionAt(profile, 0)->module == NULL)
    return;
  GArray *frames = reader->frames;
  if (frames->len == 0 || g_array_index(frames, PerfFrame, frames->len - 1).object == NULL) {
    reader->is_in_sample = false;
    reader->stray_line = reader->stray_line != 0 ? reader->stray_line : last_line;
  }
}

static bool ReadSamples(Reader *reader, TextLines lines, GError **error) {
  bool ends_in_line_end = g_str_has_suffix(lines.rest, "\n");
  bool is_good = true;
  for (char *line; is_good && (line = ReadTextLine(&lines)) != NULL;)
    is_good = ReadLine(reader, line, &lines, error);
  if (!ends_in_line_end)
    DropCutSample(reader, lines.number);
  if (!is_good || !EndSample(reader, error)) {
    g_prefix_error(error, "line %zu: ", lines.number);
    return false;
  }
  return reader->kept.has_symbols ||
         SetError(error, "no sample of this perf text names a function; print it with plain "
                         "'perf script', or keep at least the fields time, ip and sym");
}

static Profile *FinishProfile(Reader *reader) {
  Kept *kept = &reader->kept;
  Profile *profile = FinishSampledStacks(&kept->stacks, kept->samples);
  profile->has_stacks = kept->has_stacks;
  if (!kept->has_stacks)
    profile->total_basis = BASIS_UNKNOWN;
  if (reader->command != NULL || kept->first.command != NULL)
    SetFact(profile, "command", reader->command != NULL ? reader->command : kept->first.command);
  if (kept->first.event != NULL)
    SetFact(profile, "event", kept->first.event);

  if (kept->samples < reader->samples)
    AddWarning(profile, "samples of other events than %s were left out (%" G_GUINT64_FORMAT ")",
               kept->first.event, reader->samples - kept->samples);
  if (reader->stray_line != 0)
    AddWarning(profile,
               "lines that are part of no whole sample were left out; the first is line %zu",
               reader->stray_line);
  if (reader->has_lost_samples)
    AddWarning(profile, "perf lost some samples while it recorded");
  return profile;
}

Profile *ParsePerfText(const char *text, size_t size, GError **error) {
  g_autofree char *copy = g_strndup(text, size);
  g_autoptr(GArray) frames = NEW_GARRAY(PerfFrame);
  Reader reader = {.frames = frames};
  Profile *profile =
      ReadSamples(&reader, (TextLines){.rest = copy}, error) ? FinishProfile(&reader) : NULL;
  ClearKept(&reader.kept);
  return profile;
}
