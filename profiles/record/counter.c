// cachegrind and callgrind write one format. "events:" names the columns, "fn=" and "fl=" say whose
// the next rows are, and a row is a line number, or an address, and its counts. The row after
// "calls=" is instead what the calls of "cfn=" cost. callgrind names a function "f'2" while it runs
// inside itself.
#include "profiles/record/counter.h"

#include <glib/gstdio.h>
#include <stddef.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define COUNTS_PREFIX "counts."
#define LOG_PREFIX "valgrind."

enum { MOST_COLUMNS = 16, MOST_QUOTED_BYTES = 600 };

static const struct {
  const char *name;
  size_t offset;
} known_columns[] = {
    {"Ir", offsetof(Events, instructions)},         {"Dr", offsetof(Events, reads)},
    {"D1mr", offsetof(Events, first_level_misses)}, {"D1mw", offsetof(Events, first_level_misses)},
    {"DLmr", offsetof(Events, last_level_misses)},  {"DLmw", offsetof(Events, last_level_misses)},
    {"Bcm", offsetof(Events, wrong_branches)},      {"Bim", offsetof(Events, wrong_branches)},
};

// One activation of a function: its outermost, or one inside that.
typedef struct {
  CountedFunction *function;
  bool is_nested;
} Activation;

typedef struct {
  Counts *counts;
  Events row;
  double *columns[MOST_COLUMNS]; // where in `row` each is added, or NULL
  Activation current, callee;
  Events *file;
  CountedSite site;
  bool is_call;
} Reader;

static void AddEvents(Events *sum, Events term) {
  sum->instructions += term.instructions;
  sum->reads += term.reads;
  sum->first_level_misses += term.first_level_misses;
  sum->last_level_misses += term.last_level_misses;
  sum->wrong_branches += term.wrong_branches;
}

static void FreeCountedFunction(void *pointer) {
  CountedFunction *function = pointer;
  g_hash_table_unref(function->callees);
  g_free(function->symbol);
  g_free(function);
}

void FreeCounts(Counts *counts) {
  g_hash_table_unref(counts->functions);
  g_hash_table_unref(counts->files);
  g_array_unref(counts->sites);
  g_free(counts);
}

static Activation NameActivation(Counts *counts, const char *name) {
  g_autofree char *symbol = g_strndup(name, strcspn(name, "'"));
  CountedFunction *function = g_hash_table_lookup(counts->functions, symbol);
  if (function == NULL) {
    function = g_new0(CountedFunction, 1);
    function->symbol = g_steal_pointer(&symbol);
    function->callees = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(counts->functions, function->symbol, function);
  }
  return (Activation){function, strchr(name, '\'') != NULL};
}

static Events *NameFile(Counts *counts, const char *path) {
  if (!g_hash_table_contains(counts->files, path))
    g_hash_table_insert(counts->files, g_strdup(path), g_new0(Events, 1));
  return g_hash_table_lookup(counts->files, path);
}

static CountedCall *CurrentCall(const Reader *reader) {
  GHashTable *callees = reader->current.function->callees;
  if (!g_hash_table_contains(callees, reader->callee.function))
    g_hash_table_insert(callees, reader->callee.function, g_new0(CountedCall, 1));
  return g_hash_table_lookup(callees, reader->callee.function);
}

static void NameColumns(Reader *reader, const char *names) {
  g_auto(GStrv) words = g_strsplit(names, " ", MOST_COLUMNS);
  for (size_t at = 0; words[at] != NULL; at++)
    for (size_t known = 0; known < G_N_ELEMENTS(known_columns); known++)
      if (g_str_equal(words[at], known_columns[known].name))
        reader->columns[at] = (void *)((char *)&reader->row + known_columns[known].offset);
}

// "cob=" is left out for a call within one object.
static void AddSite(Reader *reader, uint64_t address) {
  CountedSite *site = &reader->site;
  site->address = address;
  site->instructions = reader->row.instructions;
  if (reader->is_call && site->callee_object == NULL)
    site->callee_object = site->object;
  if (!reader->is_call || !reader->callee.is_nested)
    g_array_append_val(reader->counts->sites, *site);
  site->callee_object = NULL;
}

static void ReadRow(Reader *reader, char *rest) {
  reader->row = (Events){0};
  bool is_address = g_str_has_prefix(rest, "0x");
  uint64_t position = g_ascii_strtoull(rest, &rest, 0);
  for (size_t at = 0; at < MOST_COLUMNS && *rest != '\0'; at++) {
    double count = (double)g_ascii_strtoull(rest, &rest, 10);
    if (reader->columns[at] != NULL)
      *reader->columns[at] += count;
  }
  if (is_address)
    AddSite(reader, position);
  if (!reader->current.is_nested)
    AddEvents(&reader->current.function->total, reader->row);
  if (!reader->is_call) {
    AddEvents(&reader->current.function->self, reader->row);
    AddEvents(reader->file, reader->row);
    AddEvents(&reader->counts->total, reader->row);
  } else if (!reader->callee.is_nested) {
    AddEvents(&CurrentCall(reader)->total, reader->row);
  }
  reader->is_call = false;
}

static void ReadLine(Reader *reader, char *line) {
  const char *value = line + strcspn(line, "=") + 1;
  if (g_ascii_isdigit(*line)) {
    ReadRow(reader, line);
  } else if (g_str_has_prefix(line, "events: ")) {
    NameColumns(reader, line + strlen("events: "));
  } else if (g_str_has_prefix(line, "fn=")) {
    reader->current = NameActivation(reader->counts, value);
  } else if (g_str_has_prefix(line, "cfn=")) {
    reader->callee = NameActivation(reader->counts, value);
  } else if (g_str_has_prefix(line, "ob=")) {
    reader->site.object = g_intern_string(value);
  } else if (g_str_has_prefix(line, "cob=")) {
    reader->site.callee_object = g_intern_string(value);
  } else if (g_str_has_prefix(line, "calls=")) {
    char *target;
    uint64_t calls = g_ascii_strtoull(value, &target, 10);
    reader->site.callee_address = g_ascii_strtoull(target, NULL, 0);
    reader->callee.function->calls += calls;
    CurrentCall(reader)->calls += calls;
    reader->is_call = true;
  } else if (g_str_has_prefix(line, "fl=") || g_str_has_prefix(line, "fi=") ||
             g_str_has_prefix(line, "fe=")) {
    reader->file = NameFile(reader->counts, value);
  }
}

static void ReadText(Counts *counts, char *text) {
  Activation unknown = NameActivation(counts, "???");
  Reader reader = {counts, .current = unknown, .callee = unknown, .file = NameFile(counts, "???")};
  char *rest = NULL;
  for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    ReadLine(&reader, line);
}

Counts *ReadCounts(const char *folder, GError **error) {
  g_autoptr(Counts) counts = NEW_ZEROED(Counts, 1);
  counts->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, FreeCountedFunction);
  counts->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  counts->sites = NEW_GARRAY(CountedSite);
  g_autoptr(GString) complaint = g_string_new(NULL);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
    bool is_log = g_str_has_prefix(name, LOG_PREFIX);
    if (!is_log && !g_str_has_prefix(name, COUNTS_PREFIX))
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) text = ReadInput(path, MAX_PROFILE_BYTES, NULL);
    g_unlink(path);
    if (text != NULL && !is_log)
      ReadText(counts, text->str);
    else if (text != NULL && (strstr(text->str, "Valgrind: ") || strstr(text->str, "Unrecognised")))
      g_string_assign(complaint, text->str + text->len - MIN(text->len, MOST_QUOTED_BYTES));
  }
  if (complaint->len > 0)
    SetError(error,
             "valgrind cannot run this program. If clang built it, add -gdwarf-4; and leave "
             "out -march=native. valgrind ended with:\n%s",
             g_strchomp(complaint->str));
  else if (counts->total.instructions == 0)
    SetError(error, "valgrind left no counts");
  else
    return g_steal_pointer(&counts);
  return NULL;
}

GStrv CountingCommand(const char *const *arguments, Counting counting, const char *folder) {
  const char *tool = counting.follows_calls ? "callgrind" : "cachegrind";
  const char *simulates = counting.simulates ? "yes" : "no";
  g_autoptr(GString) place = g_string_new(folder);
  g_string_replace(place, "%", "%%", 0);
  g_autofree char *valgrind = g_find_program_in_path("valgrind");
  g_autofree char *options = g_strdup_printf(
      "--command-line-only=yes --tool=%s --trace-children=yes --vgdb=no --demangle=no "
      "--cache-sim=%s --branch-sim=%s --I1=%d,8,64 --D1=%d,8,64 --LL=%d,8,64%s",
      tool, simulates, simulates, FIRST_LEVEL_CACHE_BYTES, FIRST_LEVEL_CACHE_BYTES,
      LAST_LEVEL_CACHE_BYTES,
      // A child of fork would otherwise start with its parent's counts.
      counting.follows_calls ? " --compress-strings=no --compress-pos=no --dump-before=_Fork" : "");
  g_auto(GStrv) words = g_strsplit(options, " ", 0);
  g_autofree char *log = g_strconcat("--log-file=", place->str, "/" LOG_PREFIX "%p", NULL);
  g_autofree char *out =
      g_strconcat("--", tool, "-out-file=", place->str, "/" COUNTS_PREFIX "%p", NULL);

  // Threads take even turns, or else their shares of the work would differ from run to run.
  const char *const *for_sites = WORDS("--dump-instr=yes", "--dump-line=no", "--fair-sched=try");
  return CONCAT_WORDS(WORDS(valgrind != NULL ? valgrind : "valgrind"), words,
                      counting.keeps_sites ? for_sites : NULL, WORDS(log, out, "--"), arguments);
}

// Signals are always forwarded, so that this process lives to remove its folder.
Counts *CountJob(const Job *job, Counting counting, Outcome *outcome, GError **error) {
  g_auto(Outcome) own = {0};
  Outcome *result = outcome != NULL ? outcome : &own;
  *result = (Outcome){0};
  g_autofree char *made = g_dir_make_tmp("atpos-XXXXXX", error);
  if (made == NULL)
    return NULL;
  g_autofree char *folder = g_canonicalize_filename(made, NULL);
  g_auto(GStrv) arguments = CountingCommand(job->arguments, counting, folder);
  Job counted = *job;
  counted.arguments = (const char *const *)arguments;
  counted.forwards_signals = true;

  bool has_run = RunJob(&counted, result, error);
  g_autoptr(GError) fault = NULL;
  Counts *counts = ReadCounts(folder, &fault);
  g_rmdir(folder);
  if (result->interruption && !job->forwards_signals)
    raise(result->interruption);
  bool blames_valgrind = fault != NULL && !result->timed_out && result->exit_status != 127;
  if (has_run && blames_valgrind)
    g_propagate_error(error, g_steal_pointer(&fault));
  else if (has_run && !CheckOutcome(job, result, error))
    g_clear_pointer(&counts, FreeCounts);
  return counts;
}

static int CompareSymbols(const void *left, const void *right) {
  return strcmp(((const CountedFunction *)left)->symbol, ((const CountedFunction *)right)->symbol);
}

Profile *ProfileOfCounts(const Counts *counts) {
  Profile *profile = NewProfile("instructions");
  g_free(profile->unit);
  profile->unit = g_strdup("instructions");
  profile->self_basis = profile->total_basis = BASIS_MEASURED;
  profile->total_seconds = counts->total.instructions;
  g_autoptr(GList) functions =
      g_list_sort(g_hash_table_get_values(counts->functions), CompareSymbols);
  g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
  for (GList *link = functions; link != NULL; link = link->next) {
    const CountedFunction *function = link->data;
    FunctionId id = AddFunction(profile, function->symbol, NULL, 0);
    FunctionAt(profile, id)->estimated_total_seconds = function->total.instructions;
    CallPath *path = PathAt(profile, InternPath(profile, NO_PATH, id));
    path->calls = function->calls;
    path->self_seconds = function->self.instructions;
    g_hash_table_insert(ids, link->data, GUINT_TO_POINTER(id));
  }
  FunctionId caller = 0;
  for (GList *link = functions; link != NULL; link = link->next, caller++) {
    GHashTableIter callees;
    g_hash_table_iter_init(&callees, ((CountedFunction *)link->data)->callees);
    for (void *callee, *value; g_hash_table_iter_next(&callees, &callee, &value);) {
      const CountedCall *call = value;
      Arc arc = {caller, GPOINTER_TO_UINT(g_hash_table_lookup(ids, callee)), call->calls, 0,
                 call->total.instructions};
      g_array_append_val(profile->arcs, arc);
    }
  }
  return profile;
}
