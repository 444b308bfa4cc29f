// The gprof mode: runs the real gprof on the files that -pg wrote, and reads what it prints.
#include "profiles/record/recording.h"

#include "profiles/analysis/demangle.h"
#include "profiles/analysis/totals.h"
#include "profiles/import/gprof_text.h"
#include "profiles/record/debug_info.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

// gprof reads one executable. That is the first which wrote a file, with all its runs.
static uint32_t FindRuns(const Recording *recording, GStrvBuilder *files, uint32_t *left_out) {
  const Region *region = recording->region;
  uint32_t executable = 0;
  for (uint32_t index = 1; index <= MIN(region->last_process, MAX_PROCESSES); index++) {
    const SharedProcess *process = &region->processes[index];
    g_autofree char *file = g_strdup_printf("%s/gmon.%d", recording->directory, process->id);
    if (ObjectPath(region, process->object) && g_file_test(file, G_FILE_TEST_EXISTS) &&
        (!executable || executable == process->object)) {
      executable = process->object;
      g_strv_builder_add(files, file);
    } else {
      ++*left_out;
    }
  }
  return executable;
}

static char *RunGprof(const char *tables, const char *executable, GStrv files, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "gprof", tables, executable, NULL);
  g_strv_builder_addv(builder, (const char **)files);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  Job job = {.arguments = (const char *const *)arguments,
             .settings = (const char *const[]){"LC_ALL=C", NULL}};
  return ReadJobOutput(&job, error);
}

// gprof names only a static function's file, and that without its folder.
static char *SymbolKey(const char *name, const char *source) {
  g_autofree char *file_name = source ? g_path_get_basename(source) : g_strdup("");
  return g_strdup_printf("%s %s", name, file_name);
}

// A key that two symbols share leads to neither.
static void IndexSymbol(GHashTable *symbols, char *key, Symbol *symbol) {
  g_hash_table_insert(symbols, key, g_hash_table_contains(symbols, key) ? NULL : symbol);
}

// Gives functions the modules and lines that they have in the other modes.
static void FillModules(Profile *profile, ObjectFile *file) {
  g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH (Symbol, symbol, file->symbols) {
    PlaceSymbol(file, symbol);
    if (symbol->source) {
      g_autofree char *name = Demangle(symbol->name);
      IndexSymbol(symbols, SymbolKey(name, NULL), symbol);
      IndexSymbol(symbols, SymbolKey(name, symbol->source), symbol);
    }
  }
  FOR_EACH (Function, function, profile->functions) {
    g_autofree char *key = SymbolKey(function->name, function->module);
    const Symbol *symbol = g_hash_table_lookup(symbols, key);
    // For a static function in a header, gprof names the file that included it.
    g_autofree char *bare_key = SymbolKey(function->name, NULL);
    if (!symbol)
      symbol = g_hash_table_lookup(symbols, bare_key);
    if (symbol) {
      g_free(function->module);
      function->module = g_utf8_make_valid(symbol->source, -1);
      function->line = symbol->line;
    }
  }
}

// For a run that made no call and ended before the first sample, gprof prints a table without rows.
static void DescribeEmptyRun(Profile *profile) {
  profile->self_basis = BASIS_SAMPLED;
  profile->total_basis = BASIS_ESTIMATED;
  profile->total_seconds = 0;
  profile->samples = 0;
  WarnOfFewSamples(profile);
}

bool CollectGprof(Recording *recording, Profile *profile, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  uint32_t left_out = 0;
  uint32_t object = FindRuns(recording, builder, &left_out);
  if (!object)
    return FailAsNotFlushed(recording, error);
  g_auto(Resolver) resolver = NewResolver(profile, recording->object_files, recording->region);
  ObjectFile *file = FindObjectFile(&resolver, object);
  const char *executable = ObjectPath(recording->region, object);
  if (!file->elf)
    return SetError(error, "%s was rebuilt or deleted during the recording, and gprof needs it",
                    executable);

  // gprof refuses to print a call graph for a program that made no calls.
  g_auto(GStrv) files = g_strv_builder_end(builder);
  g_autofree char *text = RunGprof("-b", executable, files, NULL);
  if (!text && !(text = RunGprof("-bp", executable, files, error)))
    return false;
  g_autoptr(Profile) parsed = ParseGprofText(text, strlen(text), NULL);
  if (parsed) {
    Profile empty = *profile;
    *profile = *parsed;
    *parsed = empty;
    FillModules(profile, file);
  } else if (MentionsSymbol(file, "mcount") || MentionsSymbol(file, "_mcount")) {
    DescribeEmptyRun(profile);
  } else {
    return FailAsNotCompiled(recording, error);
  }

  if (left_out > 0)
    AddWarning(profile, "%u processes are missing: they wrote no counts, or ran another program",
               left_out);
  if (IsMuchUnseen(recording, profile))
    AddWarning(profile,
               "gprof saw %.2f s of %.2f s on the CPU: it misses shared libraries, the kernel and "
               "its own hook",
               profile->total_seconds, recording->cpu_seconds);
  return true;
}
