// Reads a gprof text from top to bottom.
//
// In the call graph, rules divide the entries. An arc above an entry's own line comes from a caller
// and one below it goes to a callee, so a complete graph lists every arc twice.
#include "profiles/import/gprof_listing.h"

#include <math.h>

#include "profiles/import/text_lines.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

typedef struct {
  GprofListing *listing;
  size_t line_number;
  GArray *waiting_arcs;  // GprofLine: read since the last rule or entry
  bool is_in_entry;      // an entry's own line has been read since the last rule
  GprofSymbol *entry;    // whose, or NULL for a cycle as a whole
  GHashTable *seen_arcs; // "CALLER CALLEE"
} Reader;

static const struct {
  const char *heading;
  double seconds;
} per_call_units[] = {
    {" Ts/", 1e12},  {" Gs/", 1e9},   {" Ms/", 1e6},   {" Ks/", 1e3},
    {" s/", 1},      {" ms/", 1e-3},  {" us/", 1e-6},  {" ns/", 1e-9},
    {" ps/", 1e-12}, {" fs/", 1e-15}, {" as/", 1e-18},
};

// Gprofs for embedded processors count cycles, and put a multiplier under the headings.
static const struct {
  const char *heading;
  const char *unit;
} cycle_units[] = {
    {"cycles cycles calls", "cycles"},
    {"(K) (K)", "K cycles"},
    {"(M) (M)", "M cycles"},
    {"(G) (G)", "G cycles"},
};

GprofSymbol *AddGprofSymbol(GprofListing *listing, const char *label) {
  char no_text[] = "";
  GprofLine absent = ClassifyGprofLine(no_text);
  GprofSymbol *symbol = g_new(GprofSymbol, 1);
  *symbol = (GprofSymbol){.label = label, .flat = absent, .entry = absent, .arc = absent};
  g_ptr_array_add(listing->symbols, symbol);
  return symbol;
}

static void FreeSymbol(void *symbol) {
  g_free(((GprofSymbol *)symbol)->file);
  g_free(symbol);
}

// NULL for "<cycle 1 as a whole>", which is no function.
static GprofSymbol *InternSymbol(GprofListing *listing, const GprofLine *line) {
  if (line->label[0] == '<')
    return NULL;
  GprofSymbol *symbol = g_hash_table_lookup(listing->by_index, GUINT_TO_POINTER(line->index));
  if (symbol == NULL) {
    symbol = AddGprofSymbol(listing, line->label);
    g_hash_table_insert(listing->by_index, GUINT_TO_POINTER(line->index), symbol);
  }
  return symbol;
}

static void AddArc(Reader *reader, GprofSymbol *caller, GprofSymbol *callee,
                   const GprofLine *line) {
  if (caller == NULL || callee == NULL ||
      !g_hash_table_add(reader->seen_arcs, g_strdup_printf("%p %p", caller, callee)))
    return;
  g_array_append_val(reader->listing->arcs, ((GprofArc){caller, callee, *line}));
  if (line->callee_calls != UNKNOWN_COUNT &&
      (callee->arc.shape != GPROF_ARC || line->calls > callee->arc.calls))
    callee->arc = *line;
}

static void EndEntry(Reader *reader) {
  if (reader->entry != NULL)
    FOR_EACH (GprofLine, arc, reader->waiting_arcs)
      AddArc(reader, reader->entry, InternSymbol(reader->listing, arc), arc);
  g_array_set_size(reader->waiting_arcs, 0);
  reader->is_in_entry = false;
  reader->entry = NULL;
}

// A paste can lose a rule. The next entry's callers are then the last arcs whose calls add up to
// its own, and stay waiting. If none do, the arcs could be either entry's, and are dropped.
static void EndEntryWithoutRule(Reader *reader, const GprofLine *next_entry) {
  GArray *arcs = reader->waiting_arcs;
  uint64_t unexplained = next_entry->calls != UNKNOWN_COUNT ? next_entry->calls : 0;
  guint callee_count = arcs->len;
  for (; unexplained > 0 && callee_count > 0; callee_count--) {
    const GprofLine *arc = &g_array_index(arcs, GprofLine, callee_count - 1);
    if (arc->callee_calls != next_entry->calls || arc->calls > unexplained)
      break;
    unexplained -= arc->calls;
  }
  if (unexplained > 0) {
    reader->listing->lacks_rules |= arcs->len > 0;
    g_array_set_size(arcs, 0);
    return;
  }
  for (guint i = 0; i < callee_count; i++) {
    const GprofLine *arc = &g_array_index(arcs, GprofLine, i);
    if (arc->callee_calls != UNKNOWN_COUNT)
      AddArc(reader, reader->entry, InternSymbol(reader->listing, arc), arc);
    else
      reader->listing->lacks_rules = true;
  }
  if (callee_count > 0)
    g_array_remove_range(arcs, 0, callee_count);
}

static bool RejectSecondProfile(const Reader *reader, GError **error) {
  return SetError(error, "line %zu starts a second profile; keep each in a file of its own",
                  reader->line_number);
}

static bool ReadEntry(Reader *reader, const GprofLine *line, GError **error) {
  GprofSymbol *symbol = InternSymbol(reader->listing, line);
  if (symbol != NULL && symbol->entry.shape == GPROF_ENTRY)
    return RejectSecondProfile(reader, error);
  if (symbol != NULL)
    symbol->entry = *line;

  if (reader->is_in_entry)
    EndEntryWithoutRule(reader, line);
  FOR_EACH (GprofLine, arc, reader->waiting_arcs)
    AddArc(reader, InternSymbol(reader->listing, arc), symbol, arc);
  g_array_set_size(reader->waiting_arcs, 0);
  reader->is_in_entry = true;
  reader->entry = symbol;
  return true;
}

static bool ReadFlatRow(Reader *reader, const GprofLine *line, GError **error) {
  GArray *rows = reader->listing->flat_rows;
  bool is_top_row = line->cumulative == line->self;
  if (rows->len > 0 && is_top_row &&
      line->cumulative < g_array_index(rows, GprofLine, rows->len - 1).cumulative)
    return RejectSecondProfile(reader, error);
  g_array_append_val(rows, *line);
  return true;
}

// The index at the end names the files of static functions: "[4] burn (cyc.c)  [6] fact".
static void ReadIndex(GprofListing *listing, char *line) {
  for (char *at = line; (at = strchr(at, '[')) != NULL;) {
    guint64 index = g_ascii_strtoull(at + 1, &at, 10);
    GprofSymbol *symbol = g_hash_table_lookup(listing->by_index, GUINT_TO_POINTER((guint)index));
    if (symbol == NULL || symbol->was_indexed || strncmp(at, "] ", 2) != 0)
      continue;
    symbol->was_indexed = true;
    size_t length = strlen(symbol->label);
    if (strncmp(at + 2, symbol->label, length) != 0 || strncmp(at + 2 + length, " (", 2) != 0)
      continue;
    char *file = at + 2 + length + 2;
    at = file + strcspn(file, ")");
    if (*at == ')' && file + strspn(file, "0123456789") != at)
      symbol->file = g_strndup(file, (size_t)(at - file));
  }
}

// The first word that is a decimal, or NAN. `*rest` is what follows it.
static double FindDecimal(char *text, char **rest) {
  for (*rest = text; **rest != '\0'; *rest += strspn(*rest, " ")) {
    double value = 0;
    if (ScanGprofDecimal(rest, &value))
      return value;
    *rest += strcspn(*rest, " ");
  }
  return NAN;
}

static void ReadHeading(GprofListing *listing, char *line) {
  char *rest = NULL;
  // "granularity: each sample hit covers 2 byte(s) for 2.50% of 0.40 seconds"
  if (g_ascii_strncasecmp(line, "granularit", strlen("granularit")) == 0 && strchr(line, '%'))
    listing->stated_total = FindDecimal(strchr(line, '%'), &rest);
  if (listing->flat_rows->len > 0)
    return;

  // "Each sample counts as 0.01 seconds.", whose last word no translation touches.
  double seconds = FindDecimal(line, &rest);
  if (seconds > 0 && seconds < 1 && g_str_equal(rest, "seconds."))
    listing->sample_seconds = seconds;
  for (size_t i = 0; i < G_N_ELEMENTS(per_call_units); i++)
    if (strstr(line, per_call_units[i].heading) != NULL)
      listing->per_call_scale = per_call_units[i].seconds;
  for (size_t i = 0; i < G_N_ELEMENTS(cycle_units); i++)
    if (strstr(line, cycle_units[i].heading) != NULL)
      listing->unit = cycle_units[i].unit;
}

static bool ReadLine(Reader *reader, char *text, GError **error) {
  GprofLine line = ClassifyGprofLine(text);
  switch (line.shape) {
  case GPROF_FLAT_ROW:
    return ReadFlatRow(reader, &line, error);
  case GPROF_ENTRY:
    return ReadEntry(reader, &line, error);
  case GPROF_ARC:
    g_array_append_val(reader->waiting_arcs, line);
    break;
  case GPROF_RULE:
    EndEntry(reader);
    break;
  case GPROF_BROKEN_ROW:
    if (reader->listing->first_broken_line == 0)
      reader->listing->first_broken_line = reader->line_number;
    // The arcs below an entry's lost line are not those of the entry before.
    if (*text == '[') {
      reader->is_in_entry = true;
      reader->entry = NULL;
    }
    break;
  case GPROF_PROSE:
    if (*text == '[')
      ReadIndex(reader->listing, text);
    else
      ReadHeading(reader->listing, text);
    break;
  }
  return true;
}

GprofListing *ReadGprofListing(const char *text, size_t size, GError **error) {
  g_autoptr(GprofListing) listing = NEW_ZEROED(GprofListing, 1);
  *listing = (GprofListing){
      .text = g_utf8_make_valid(text, (gssize)size),
      .flat_rows = NEW_GARRAY(GprofLine),
      .symbols = g_ptr_array_new_with_free_func(FreeSymbol),
      .by_index = g_hash_table_new(NULL, NULL),
      .arcs = NEW_GARRAY(GprofArc),
      .unit = "seconds",
      .per_call_scale = NAN,
      .sample_seconds = NAN,
      .stated_total = NAN,
  };
  g_autoptr(GArray) waiting_arcs = NEW_GARRAY(GprofLine);
  g_autoptr(GHashTable) seen_arcs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Reader reader = {.listing = listing, .waiting_arcs = waiting_arcs, .seen_arcs = seen_arcs};

  TextLines lines = {.rest = listing->text};
  for (char *line; (line = ReadTextLine(&lines)) != NULL;) {
    reader.line_number = lines.number;
    if (!ReadLine(&reader, line, error))
      return NULL;
    if (listing->flat_rows->len + listing->arcs->len + waiting_arcs->len + listing->symbols->len >
        MAX_PROFILE_PATHS) {
      SetError(error, "more rows than the limit of %d", MAX_PROFILE_PATHS);
      return NULL;
    }
  }
  EndEntry(&reader);
  return g_steal_pointer(&listing);
}

void FreeGprofListing(GprofListing *listing) {
  g_free(listing->text);
  g_array_unref(listing->flat_rows);
  g_ptr_array_unref(listing->symbols);
  g_hash_table_unref(listing->by_index);
  g_array_unref(listing->arcs);
  g_free(listing);
}
