// Reconciles gprof's flat table with its call graph, and makes a profile of them.
#include "profiles/import/gprof_text.h"

#include <math.h>

#include "profiles/analysis/totals.h"
#include "profiles/import/gprof_listing.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/queues.h"

// gprof prints times with two decimals, and percentages with one or two.
#define TIME_STEP 0.01
#define PERCENT_ERROR 0.05

// A table that leaves out less than this is taken as whole.
#define WHOLE_PERCENT 99.5

// The flat table has no index to tell namesakes apart, so its rows are first joined to the graph's
// symbols by name and figures, and what is left by name alone.
static char *JoiningKey(const char *label, const GprofLine *line, bool with_figures) {
  if (!with_figures)
    return g_strdup(label);
  return g_strdup_printf("%s\n%a %" G_GUINT64_FORMAT, label, line->self, line->calls);
}

static void JoinFlatRows(GprofListing *listing, bool *is_joined, bool with_figures) {
  g_autoptr(GHashTable) waiting = NewQueues();
  for (guint i = 0; i < listing->symbols->len; i++) {
    GprofSymbol *symbol = listing->symbols->pdata[i];
    if (symbol->flat.shape == GPROF_FLAT_ROW)
      continue;
    g_autofree char *key = JoiningKey(symbol->label, &symbol->entry, with_figures);
    Enqueue(waiting, key, symbol);
  }
  for (guint i = 0; i < listing->flat_rows->len; i++) {
    const GprofLine *row = &g_array_index(listing->flat_rows, GprofLine, i);
    g_autofree char *key = JoiningKey(row->label, row, with_figures);
    GprofSymbol *symbol = is_joined[i] ? NULL : Dequeue(waiting, key);
    if (symbol != NULL) {
      symbol->flat = *row;
      is_joined[i] = true;
    }
  }
}

static void JoinTables(GprofListing *listing) {
  g_autofree bool *is_joined = NEW_ZEROED(bool, listing->flat_rows->len);
  JoinFlatRows(listing, is_joined, true);
  JoinFlatRows(listing, is_joined, false);
  for (guint i = 0; i < listing->flat_rows->len; i++) {
    const GprofLine *row = &g_array_index(listing->flat_rows, GprofLine, i);
    if (!is_joined[i])
      AddGprofSymbol(listing, row->label)->flat = *row;
  }
}

typedef struct {
  double seconds;
  bool is_table_whole; // so that a function that is not in it took no time
} Whole;

// The entry with the largest share gives the most exact quotient.
static double TotalFromGraph(const GprofListing *listing) {
  double largest_percent = 0;
  double total = 0;
  for (guint i = 0; i < listing->symbols->len; i++) {
    const GprofLine *entry = &((GprofSymbol *)listing->symbols->pdata[i])->entry;
    if (entry->percent > largest_percent) {
      largest_percent = entry->percent;
      total = (entry->self + entry->children) * 100 / fmax(entry->percent, PERCENT_ERROR);
    }
  }
  return total;
}

// The last cumulative figure is the whole run only if no row is missing, which the percentages
// tell, or the call graph's heading. gprof's rounding can lose half the samples at one address, so
// the percentages of a whole table may fall short.
static Whole FindWholeRun(const GprofListing *listing) {
  double percent = 0;
  double rounding = 0;
  double self = 0;
  double cumulative = 0;
  FOR_EACH (GprofLine, row, listing->flat_rows) {
    percent += row->percent;
    rounding += row->self > 0 ? PERCENT_ERROR / 10 : 0;
    self += row->self;
    cumulative = fmax(cumulative, row->cumulative);
  }
  bool adds_up =
      percent + rounding >= WHOLE_PERCENT || 100 * self >= WHOLE_PERCENT * listing->stated_total;
  if (listing->flat_rows->len > 0 && (cumulative == 0 || adds_up))
    return (Whole){cumulative, true};
  if (!isnan(listing->stated_total))
    return (Whole){listing->stated_total, false};
  if (percent >= PERCENT_ERROR)
    return (Whole){fmax(cumulative, self * 100 / percent), false};
  return (Whole){fmax(cumulative, TotalFromGraph(listing)), false};
}

// gprof gives each call of a function the same time, so one arc scales up to all of them.
static double ScaleArc(const GprofLine *arc, double seconds) {
  return arc->calls > 0 ? seconds * (double)arc->callee_calls / (double)arc->calls : NAN;
}

static double SelfTime(const GprofSymbol *symbol, Whole whole) {
  if (symbol->flat.shape == GPROF_FLAT_ROW)
    return symbol->flat.self;
  if (symbol->entry.shape == GPROF_ENTRY)
    return symbol->entry.self;
  return whole.is_table_whole ? 0 : NAN;
}

static double ChildrenTime(const GprofListing *listing, const GprofSymbol *symbol, Whole whole) {
  if (symbol->entry.shape == GPROF_ENTRY)
    return symbol->entry.children;
  if (symbol->arc.shape == GPROF_ARC && symbol->arc.calls >= symbol->arc.callee_calls / 2)
    return ScaleArc(&symbol->arc, symbol->arc.children);

  // The time a call is rounded, and the error is multiplied by the calls along with it.
  double scale = (double)symbol->flat.calls * listing->per_call_scale;
  bool is_exact_enough = scale * TIME_STEP <= fmax(TIME_STEP, whole.seconds / 100);
  return is_exact_enough ? symbol->flat.children_per_call * scale : NAN;
}

static uint64_t Calls(const GprofSymbol *symbol) {
  if (symbol->flat.calls != UNKNOWN_COUNT)
    return symbol->flat.calls;
  return symbol->entry.shape == GPROF_ENTRY ? symbol->entry.calls : symbol->arc.callee_calls;
}

// With gprof -l a function is many symbols, one a line. They share a name and a file.
static FunctionId InternFunction(Profile *profile, GHashTable *ids, const GprofSymbol *symbol) {
  GprofPlace place = SplitGprofLabel(symbol->label);
  g_autofree char *name = place.name;
  g_autofree char *file = place.file;
  if (file == NULL)
    return AddFunction(profile, name, symbol->file, 0);

  g_autofree char *key = g_strconcat(name, "\n", file, NULL);
  gpointer known = NULL;
  if (!g_hash_table_lookup_extended(ids, key, NULL, &known)) {
    known = GUINT_TO_POINTER(AddFunction(profile, name, file, place.line));
    g_hash_table_insert(ids, g_steal_pointer(&key), known);
  }
  Function *function = FunctionAt(profile, GPOINTER_TO_UINT(known));
  function->line = MIN(function->line, place.line);
  return GPOINTER_TO_UINT(known);
}

static void AddSymbols(Profile *profile, const GprofListing *listing, Whole whole) {
  g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree double *children = NEW_ZEROED(double, listing->symbols->len);
  for (guint i = 0; i < listing->symbols->len; i++) {
    GprofSymbol *symbol = listing->symbols->pdata[i];
    FunctionId id = symbol->function = InternFunction(profile, ids, symbol);
    bool is_new = id == profile->paths->len;
    CallPath *path = PathAt(profile, InternPath(profile, NO_PATH, id));
    path->calls = AddCounts(is_new ? UNKNOWN_COUNT : path->calls, Calls(symbol));
    path->self_seconds = AddTimes(is_new ? NAN : path->self_seconds, SelfTime(symbol, whole));
    children[id] = AddTimes(is_new ? NAN : children[id], ChildrenTime(listing, symbol, whole));

    // Rounding can lift a sum above the whole run. Unlike fmin, this keeps NAN.
    double total = path->self_seconds + children[id];
    double most = fmax(whole.seconds, path->self_seconds);
    FunctionAt(profile, id)->estimated_total_seconds = total > most ? most : total;
  }
  FOR_EACH (GprofArc, arc, listing->arcs)
    g_array_append_val(profile->arcs, ((Arc){arc->caller->function, arc->callee->function,
                                             arc->line.calls, arc->line.self, arc->line.children}));
}

static void AddWarnings(Profile *profile, const GprofListing *listing, Whole whole) {
  if (listing->first_broken_line != 0)
    AddWarning(profile, "line %zu of the gprof text is a row cut short, and was left out",
               listing->first_broken_line);
  if (listing->flat_rows->len > 0 && !whole.is_table_whole)
    AddWarning(profile, "rows are missing from gprof's flat table; shares are of the whole run");
  if (listing->lacks_rules)
    AddWarning(profile, "the call graph has lost the dashed lines between its entries, so some "
                        "calls were left out");
  if (whole.seconds == 0)
    AddWarning(profile,
               "gprof accumulated no time: too few samples to trust; profile a longer run");
  else
    WarnOfFewSamples(profile);
  // frame_dummy can catch a neighbour's stray samples, but only clones give it calls.
  FOR_EACH (CallPath, path, profile->paths)
    if (g_str_equal(FunctionAt(profile, path->function)->name, "frame_dummy") &&
        path->self_seconds > whole.seconds / 100 && path->calls != UNKNOWN_COUNT)
      AddWarning(profile, "frame_dummy's time is that of functions that the compiler cloned; build "
                          "with 'atpos-prof cc --mode gprof' to see them");
}

Profile *ParseGprofText(const char *text, size_t size, GError **error) {
  g_autoptr(GprofListing) listing = ReadGprofListing(text, size, error);
  if (listing == NULL)
    return NULL;
  JoinTables(listing);
  if (listing->symbols->len == 0) {
    SetError(error,
             "no profile found; give a file that 'atpos-prof record' wrote, folded stacks, or "
             "the text of 'perf script' or of 'gprof PROGRAM gmon.out'");
    return NULL;
  }

  Whole whole = FindWholeRun(listing);
  Profile *profile = NewProfile("gprof");
  g_free(profile->unit);
  profile->unit = g_strdup(listing->unit);
  profile->self_basis = BASIS_SAMPLED;
  profile->total_basis = BASIS_ESTIMATED;
  profile->total_seconds = whole.seconds;
  double samples = round(whole.seconds / listing->sample_seconds);
  if (samples < (double)INT64_MAX)
    profile->samples = (uint64_t)samples;
  AddSymbols(profile, listing, whole);
  AddWarnings(profile, listing, whole);
  return profile;
}
