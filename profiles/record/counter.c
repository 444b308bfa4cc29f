// Adds up the files that valgrind left, and checks that they hold each process exactly once.
//
// Left to itself, valgrind forgets a process's counts at exec, and gives a child a copy of its
// parent's. So count_launcher.c has it write a part, and start again from zero, just before either.
// Then every child must begin where such a part ends, and every process must end with a last part,
// or else with an exec that started another image.
#include "profiles/record/counter.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>

#include "profiles/record/count_file.h"
#include "profiles/record/count_launcher.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

enum { MOST_QUOTED_BYTES = 600 };

// Where parts are written by the clock, a fork or exec is about this many instructions from one, at
// most. Together they may be this share of a count.
#define CLOCKED_DOUBT 30000.0
#define MOST_DOUBT 0.01

// One process, for as long as it runs one image.
typedef struct {
  char *name; // its files begin so
  ImageKind kind;
  bool is_child;      // it came from a fork, and not from an exec
  GArray *parts;      // unsigned: the numbers of its parts, but for the last
  bool has_ended;     // it wrote a last part
  bool may_have_left; // its latest part allows that it went on to an exec
} Process;

typedef struct {
  const char *folder;
  Counts *counts;
  GHashTable *forks;   // a set of "IMAGE BLOCK", where a child may begin
  GHashTable *clocked; // a set of "IMAGE FIRST-LAST", the blocks of parts by the clock
  GPtrArray *children; // "IMAGE BLOCK", where each began
  double doubt;        // in instructions
} Ledger;

static void FreeProcess(void *pointer) {
  Process *process = pointer;
  g_free(process->name);
  g_array_unref(process->parts);
  g_free(process);
}

static int CompareNumbers(const void *left, const void *right) {
  return (*(const unsigned *)left > *(const unsigned *)right) -
         (*(const unsigned *)left < *(const unsigned *)right);
}

// From name to Process. `paths` gets all the files.
static GHashTable *ListProcesses(const char *folder, GPtrArray *paths) {
  GHashTable *processes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, FreeProcess);
  g_autoptr(GRegex) pattern = g_regex_new(
      "^(" COUNTS_PREFIX "(\\d)-\\d+-(\\d+)\\.(\\d+))(?:\\.(\\d+)|\\.log)?$", G_REGEX_RAW, 0, NULL);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
      continue;
    g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_auto(GStrv) fields = g_match_info_fetch_all(match);
    Process *process = g_hash_table_lookup(processes, fields[1]);
    if (process == NULL) {
      process = NEW_ZEROED(Process, 1);
      *process = (Process){g_strdup(fields[1]), (ImageKind)g_ascii_digit_value(*fields[2]),
                           !g_str_equal(fields[3], fields[4]), .parts = NEW_GARRAY(unsigned)};
      g_hash_table_insert(processes, process->name, process);
    }
    if (fields[5] != NULL)
      g_array_append_val(process->parts,
                         (unsigned){(unsigned)g_ascii_strtoull(fields[5], NULL, 10)});
  }
  return processes;
}

static GString *ReadFileOf(const Ledger *ledger, const Process *process, const char *suffix) {
  g_autofree char *path = g_strconcat(ledger->folder, "/", process->name, suffix, NULL);
  GString *text = ReadInput(path, MAX_PROFILE_BYTES, NULL);
  return text != NULL ? text : g_string_new(NULL);
}

// The rest of the first line that has `key`.
static char *FindField(const GString *text, const char *key) {
  const char *found = strstr(text->str, key);
  const char *value = found != NULL ? found + strlen(key) : "";
  return g_strndup(value, strcspn(value, "\n"));
}

// callgrind heads a part with its cause, and with the range of basic blocks that it covers.
static bool AddPart(Ledger *ledger, Process *process, GString *text, bool is_first,
                    GError **error) {
  g_autofree char *cause = FindField(text, "\ndesc: Trigger: ");
  g_autofree char *blocks = FindField(text, "\ndesc: Timerange: Basic block ");
  g_autofree char *image = g_strndup(process->name, strcspn(process->name, "."));
  g_auto(GStrv) ends = g_strsplit(*blocks != '\0' ? blocks : "0 - 0", " - ", 2);
  bool begins_child = process->is_child && is_first;
  const char *function = cause + MIN(strcspn(cause, "=") + 1, strlen(cause));
  process->may_have_left = g_strv_contains(exec_functions, function);
  if (g_strv_contains(fork_functions, function))
    g_hash_table_add(ledger->forks, g_strconcat(image, " ", ends[1], NULL));
  if (begins_child && process->kind != IMAGE_CLOCKED)
    g_ptr_array_add(ledger->children, g_strconcat(image, " ", ends[0], NULL));

  // If a part by the clock is due at a fork, parent and child both write it.
  if (process->kind == IMAGE_CLOCKED &&
      !g_hash_table_add(ledger->clocked, g_strconcat(image, " ", blocks, NULL)) && begins_child)
    return true;
  return AddCountFile(ledger->counts, text->str) ||
         SetError(error,
                  "valgrind's counts were cut short: %s is full, or there is a limit on the size "
                  "of files",
                  ledger->folder);
}

static bool CheckLog(const Ledger *ledger, const Process *process, GError **error) {
  g_autoptr(GString) log = ReadFileOf(ledger, process, ".log");
  if (strstr(log->str, "Valgrind: ") == NULL && strstr(log->str, "Unrecognised") == NULL)
    return true;
  return SetError(error,
                  "valgrind cannot run this program. If clang built it, add -gdwarf-4; and leave "
                  "out -march=native. valgrind ended with:\n%s",
                  g_strchomp(log->str + log->len - MIN(log->len, MOST_QUOTED_BYTES)));
}

static bool AddProcess(Ledger *ledger, Process *process, GError **error) {
  if (!CheckLog(ledger, process, error))
    return false;
  g_array_sort(process->parts, CompareNumbers);
  for (guint i = 0; i < process->parts->len; i++) {
    g_autofree char *suffix = g_strdup_printf(".%u", g_array_index(process->parts, unsigned, i));
    g_autoptr(GString) part = ReadFileOf(ledger, process, suffix);
    if (!AddPart(ledger, process, part, i == 0, error))
      return false;
  }
  g_autoptr(GString) last = ReadFileOf(ledger, process, "");
  process->has_ended = last->len > 0;
  if (process->kind == IMAGE_CLOCKED) {
    process->may_have_left = true;
    ledger->doubt += CLOCKED_DOUBT * (process->is_child + !process->has_ended);
  }
  return !process->has_ended || AddPart(ledger, process, last, process->parts->len == 0, error);
}

// Parents come before their children.
static int CompareProcesses(const void *left, const void *right) {
  const Process *first = left;
  const Process *second = right;
  return first->is_child != second->is_child ? first->is_child - second->is_child
                                             : strverscmp(first->name, second->name);
}

static bool AddProcesses(Ledger *ledger, GHashTable *by_name, GError **error) {
  g_autoptr(GList) processes = g_list_sort(g_hash_table_get_values(by_name), CompareProcesses);
  unsigned images = 0;
  unsigned unended = 0;
  bool is_whole = true;
  for (GList *link = processes; link != NULL; link = link->next) {
    Process *process = link->data;
    if (!AddProcess(ledger, process, error))
      return false;
    images += !process->is_child;
    unended += !process->has_ended;
    is_whole &= process->has_ended || process->may_have_left;
  }
  if (ledger->counts->total.instructions == 0 && images <= 1)
    return SetError(error, "valgrind left no counts");

  // Each image but the first comes from an exec, which leaves one process without a last part.
  if (unended >= images)
    return SetError(error, "valgrind has no counts for a process that the command started: it was "
                           "killed by SIGKILL, or was still running when the command ended");
  for (guint i = 0; i < ledger->children->len; i++)
    is_whole &= g_hash_table_remove(ledger->forks, ledger->children->pdata[i]);
  if (!is_whole || unended + 1 < images)
    return SetError(error, "the command forks or execs without calling the C library's functions "
                           "for that, so valgrind would count some work twice or not at all");
  if (ledger->doubt > MOST_DOUBT * ledger->counts->total.instructions)
    return SetError(error, "a static program without symbols forks or execs too often for its work "
                           "to be counted; do not strip it");
  return true;
}

// On arm64, callgrind takes a plain branch for a call.
bool CanCountCalls(void) {
#ifdef __aarch64__
  return false;
#else
  return true;
#endif
}

// Removes the files.
static Counts *ReadCounts(const char *folder, GError **error) {
  g_autoptr(Counts) counts = NewCounts();
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) processes = ListProcesses(folder, paths);
  g_autoptr(GHashTable) forks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) clocked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
  Ledger ledger = {folder, counts, forks, clocked, children, 0};
  bool is_whole = AddProcesses(&ledger, processes, error);
  for (guint i = 0; i < paths->len; i++)
    g_unlink(paths->pdata[i]);
  return is_whole ? g_steal_pointer(&counts) : NULL;
}

static void PutOff(G_GNUC_UNUSED int signal) {
}

// A signal that would end this process is put off, so that it lives to remove its folder.
static bool RunToTheEnd(const Job *job, Outcome *outcome, GError **error) {
  struct sigaction previous[G_N_ELEMENTS(ending_signals)];
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    sigaction(ending_signals[i], NULL, &previous[i]);
    if (previous[i].sa_handler != SIG_IGN)
      sigaction(ending_signals[i], &(struct sigaction){.sa_handler = PutOff}, NULL);
  }
  bool has_run = RunJob(job, outcome, error);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    sigaction(ending_signals[i], &previous[i], NULL);
  return has_run;
}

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

  bool has_run = RunToTheEnd(&counted, result, error);
  g_autoptr(GError) fault = NULL;
  Counts *counts = ReadCounts(folder, &fault);
  g_rmdir(folder);
  if (result->interruption && !job->forwards_signals)
    raise(result->interruption);
  bool has_started =
      result->exit_status != NOT_EXECUTABLE_STATUS && result->exit_status != NOT_FOUND_STATUS;
  if (has_run && fault != NULL && has_started && !result->timed_out)
    g_propagate_error(error, g_steal_pointer(&fault));
  else if (has_run && !CheckOutcome(job, result, error))
    g_clear_pointer(&counts, FreeCounts);
  if (counts != NULL)
    counts->has_calls = counting.follows_calls && CanCountCalls();
  return counts;
}

static int CompareSymbols(const void *left, const void *right) {
  return strcmp(((const CountedFunction *)left)->symbol, ((const CountedFunction *)right)->symbol);
}

Profile *ProfileOfCounts(const Counts *counts) {
  Profile *profile = NewProfile("instructions");
  g_free(profile->unit);
  profile->unit = g_strdup("instructions");
  profile->self_basis = BASIS_MEASURED;
  if (counts->has_calls)
    profile->total_basis = BASIS_MEASURED;
  profile->total_seconds = counts->total.instructions;
  g_autoptr(GList) functions =
      g_list_sort(g_hash_table_get_values(counts->functions), CompareSymbols);
  g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
  for (GList *link = functions; link != NULL; link = link->next) {
    const CountedFunction *function = link->data;
    FunctionId id = AddFunction(profile, function->symbol, NULL, 0);
    CallPath *path = PathAt(profile, InternPath(profile, NO_PATH, id));
    bool has_calls = counts->has_calls && !g_str_equal(function->symbol, NO_SYMBOL);
    FunctionAt(profile, id)->estimated_total_seconds =
        has_calls ? function->total.instructions : NAN;
    path->calls = has_calls ? function->calls : UNKNOWN_COUNT;
    path->self_seconds = function->self.instructions;
    g_hash_table_insert(ids, link->data, GUINT_TO_POINTER(id));
  }
  FunctionId caller = 0;
  for (GList *link = functions; link != NULL && counts->has_calls; link = link->next, caller++) {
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
