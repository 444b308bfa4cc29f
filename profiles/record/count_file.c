// cachegrind and callgrind write one format. "events:" names the columns, "fn=" and "fl=" say whose
// the next rows are, and a row is a line number, or an address, and its counts. The row after
// "calls=" is instead what the calls of "cfn=" cost. callgrind names a function "f'2" while it runs
// inside itself. The last line of a file is the sum of its rows.
#include "profiles/record/count_file.h"

#include <stddef.h>

#include "profiles/support/arrays.h"

enum { MOST_COLUMNS = 16 };

static const struct {
  const char *name;
  size_t offset;
} known_columns[] = {
    {"Ir", offsetof(Events, instructions)},         {"Dr", offsetof(Events, reads)},
    {"D1mr", offsetof(Events, first_level_misses)}, {"D1mw", offsetof(Events, first_level_misses)},
    {"DLmr", offsetof(Events, last_level_misses)},  {"DLmw", offsetof(Events, last_level_misses)},
    {"Bcm", offsetof(Events, wrong_branches)},      {"Bim", offsetof(Events, wrong_branches)},
    {"sysCount", offsetof(Events, system_calls)},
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
  sum->system_calls += term.system_calls;
}

static void FreeCountedFunction(void *pointer) {
  CountedFunction *function = pointer;
  g_hash_table_unref(function->callees);
  g_free(function->symbol);
  g_free(function);
}

Counts *NewCounts(void) {
  Counts *counts = NEW_ZEROED(Counts, 1);
  counts->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, FreeCountedFunction);
  counts->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  counts->sites = NEW_GARRAY(CountedSite);
  return counts;
}

void FreeCounts(Counts *counts) {
  g_hash_table_unref(counts->functions);
  g_hash_table_unref(counts->files);
  g_array_unref(counts->sites);
  g_free(counts);
}

// Code without a symbol is "???" to cachegrind, and an address to callgrind.
static Activation NameActivation(Counts *counts, const char *name) {
  bool is_nameless = g_str_has_prefix(name, "0x") || g_str_has_prefix(name, "???");
  g_autofree char *symbol = is_nameless ? g_strdup(NO_SYMBOL) : g_strndup(name, strcspn(name, "'"));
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

bool AddCountFile(Counts *counts, char *text) {
  double before = counts->total.instructions;
  bool ends_line = g_str_has_suffix(text, "\n");
  Activation unknown = NameActivation(counts, "???");
  Reader reader = {counts, .current = unknown, .callee = unknown, .file = NameFile(counts, "???")};
  char *rest = NULL;
  const char *last = "";
  for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    ReadLine(&reader, line);
    last = line;
  }
  return ends_line && (g_str_has_prefix(last, "totals:") || g_str_has_prefix(last, "summary:")) &&
         g_ascii_strtod(strchr(last, ':') + 1, NULL) == counts->total.instructions - before;
}
