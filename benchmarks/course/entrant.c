#include "benchmarks/course/entrant.h"

#include <glib/gstdio.h>

#include "benchmarks/course/seed.h"
#include "benchmarks/course/texts.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/scratch.h"

// The copy can be written to, even if the lab cannot.
static const char copy_lab[] =
    "set -o pipefail; mkdir \"$2\" && tar -C \"$1\" --anchored --exclude=./solution "
    "--exclude=./.git --mode=u+w -ch . | tar -C \"$2\" --no-same-owner -x";

// {number1} to {number9}. A mystery's workload is one of them, so they must never change.
static uint32_t NumberOfSeed(const char *seed, unsigned which) {
  Dice dice = DiceOf(seed);
  while (--which > 0)
    Roll(&dice, 0, 0);
  return Roll(&dice, 0, 999999);
}

static gboolean AppendValue(const GMatchInfo *match, GString *out, void *data) {
  const Values *values = data;
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *value =
      g_str_equal(name, "kit")       ? InstalledPath("")
      : g_str_equal(name, "n")       ? g_strdup(values->n)
      : g_str_equal(name, "file")    ? g_strdup(values->file)
      : g_str_equal(name, "program") ? g_strdup(values->program)
      : g_str_equal(name, "seed") || values->seed == NULL
          ? g_strdup(values->seed)
          : g_strdup_printf("%u", NumberOfSeed(values->seed, (unsigned)(name[6] - '0')));
  g_autofree char *quoted = QuoteWords(WORDS(value));
  g_string_append(out, quoted);
  return false;
}

char *ExpandCommand(const char *command, Values values) {
  g_autoptr(GRegex) placeholder =
      g_regex_new("(?<!\\$)\\{(seed|n|number[1-9]|kit|file|program)\\}", G_REGEX_RAW, 0, NULL);
  return g_regex_replace_eval(placeholder, command, -1, 0, 0, AppendValue, &values, NULL);
}

static bool Succeeded(const Entrant *entrant, const char *command, const Run *run, GError **error) {
  if (run == NULL || run->failure == NULL)
    return run != NULL;
  g_autofree char *errors = QuoteLines(run->outcome.errors);
  const char *packages = entrant->lab->packages;
  return SetError(error, "%s/lab.ini:%u: cannot grade here: with the lab's own code, '%s' %s%s%s%s",
                  entrant->lab->folder, entrant->line, command, run->failure, errors,
                  packages != NULL ? "\nThe lab needs the packages " : "",
                  packages != NULL ? packages : "");
}

static Run *RunInCopy(Entrant *entrant, Task task, const char *writes, GError **error) {
  task.folder = entrant->folder;
  task.seconds = entrant->is_trusted ? TRUSTED_SECONDS : entrant->seconds;
  g_autofree char *path = writes != NULL ? g_build_filename(task.folder, writes, NULL) : NULL;
  if (path != NULL)
    g_unlink(path);
  g_autoptr(Run) run = RunCapped(task, error);
  if (run == NULL)
    return NULL;
  entrant->seconds -= run->outcome.cpu_seconds; // time lost to other programs is given back
  if (path == NULL)
    run->result = g_string_new_len(run->outcome.output, (gssize)run->outcome.output_bytes);
  else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    run->result = ReadInput(path, MAX_CAPTURED_BYTES, NULL);
  if (run->result == NULL && run->failure == NULL)
    run->failure = g_strdup_printf("ends without writing the file '%s'", writes);
  return !entrant->is_trusted || Succeeded(entrant, task.command, run, error)
             ? g_steal_pointer(&run)
             : NULL;
}

// Folders' names are all of one length, which would otherwise show in the counts.
bool BuildEntrant(Entrant *entrant, const GString *source, GError **error) {
  static unsigned count;
  const Lab *lab = entrant->lab;
  if (count == 0 && !OpenScratch(error))
    return false;
  entrant->folder = ScratchPath("entrant-%06u", count++);
  entrant->runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)FreeRun);
  Job copy = {.arguments = WORDS("bash", "-c", copy_lab, "copy", lab->folder, entrant->folder)};
  g_autofree char *copied = ReadJobOutput(&copy, error);
  g_autofree char *path = g_build_filename(entrant->folder, lab->file, NULL);
  if (copied == NULL || !WriteOutput(path, source->str, source->len, error))
    return false;
  g_autofree char *command = ExpandCommand(lab->build, (Values){0});
  entrant->line = lab->line;
  entrant->build = RunInCopy(entrant, (Task){command, .is_build = true}, NULL, error);
  return entrant->build != NULL;
}

bool BuildBaseline(const Lab *lab, Entrant *entrant, GError **error) {
  *entrant = (Entrant){lab, .is_trusted = true};
  const char *path = lab->baseline != NULL ? lab->baseline : lab->starter;
  g_autoptr(GString) source = ReadInput(path, MOST_SUBMISSION_BYTES, error);
  return source != NULL && BuildEntrant(entrant, source, error);
}

const Run *RunStep(Entrant *entrant, const Step *step, Values values, GError **error) {
  g_autofree char *prepare = ExpandCommand(step->prepare != NULL ? step->prepare : "", values);
  g_autofree char *command = ExpandCommand(step->run, values);
  g_autofree char *key =
      g_strdup_printf("%s\n%s\n%p %p %p", prepare, command, (const void *)step->measure,
                      (const void *)step->outside, (const void *)step->writes);
  Run *run = g_hash_table_lookup(entrant->runs, key);
  if (run != NULL)
    return run;
  entrant->line = step->line;
  if (*prepare != '\0' &&
      (run = RunInCopy(entrant, (Task){.command = prepare}, NULL, error)) == NULL)
    return NULL;
  if (run == NULL || run->failure == NULL) {
    g_clear_pointer(&run, FreeRun);
    Task task = {command, .measure = step->measure, .outside = step->outside};
    run = RunInCopy(entrant, task, step->writes, error);
  }
  if (run != NULL)
    g_hash_table_insert(entrant->runs, g_steal_pointer(&key), run);
  return run;
}

void ClearEntrant(Entrant *entrant) {
  if (entrant->folder != NULL)
    RemoveFolder(entrant->folder);
  g_clear_pointer(&entrant->folder, g_free);
  g_clear_pointer(&entrant->build, FreeRun);
  g_clear_pointer(&entrant->runs, g_hash_table_unref);
}
