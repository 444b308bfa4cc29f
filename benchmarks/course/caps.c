#include "benchmarks/course/caps.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "profiles/support/error.h"

// Memory is address space, of which valgrind needs a few hundred MiB for itself. A program's caps
// and the grader together fit in the 768 MB that Gradescope gives by default.
enum { MEMORY_CAP_MIB = 512, OUTPUT_CAP_MIB = 32, BUILD_FACTOR = 4 };
enum { SHELL_SIGNAL_STATUS = 128 };

#define MEBIBYTE ((uint64_t)1 << 20)
#define NEEDS_SHELL "[][|&;<>()$`*?#~!{}]|^\\w+="

// Any program fails on a full disk, each in its own words. So the disk itself is asked.
static bool HasRoom(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, "room-XXXXXX", NULL);
  int file = mkstemp(path);
  int failure = file < 0 ? errno : posix_fallocate(file, 0, OUTPUT_CAP_MIB * MEBIBYTE);
  if (file >= 0) {
    unlink(path);
    close(file);
  }
  return failure == 0 ||
         SetError(error, "%s: %s; make room, or set TMPDIR", folder, g_strerror(failure));
}

static int SignalOf(const Outcome *outcome) {
  int signal = outcome->exit_status - SHELL_SIGNAL_STATUS;
  return signal > 0 && signal < SIGRTMIN ? signal : 0;
}

static char *NameFailure(const Job *job, const Outcome *outcome) {
  if (outcome->timed_out)
    return g_strdup("hangs, or is far too slow: it was stopped at the time limit");
  if (g_regex_match_simple(": out of memory|bad_alloc", outcome->errors, G_REGEX_RAW, 0) ||
      outcome->peak_bytes > job->memory_limit_bytes / 4 * 3)
    return g_strdup_printf("runs out of memory: the limit is %u MiB",
                           (unsigned)(job->memory_limit_bytes / MEBIBYTE));
  if (SignalOf(outcome) == SIGXFSZ)
    return g_strdup_printf("prints or writes more than %u MiB",
                           (unsigned)(job->file_limit_bytes / MEBIBYTE));
  if (SignalOf(outcome) != 0)
    return g_strdup_printf("crashes (%s)", g_strsignal(SignalOf(outcome)));
  return g_strdup_printf("exits with status %d", outcome->exit_status);
}

// A shell's own work would be counted, and the user's environment would move the stack, and with
// it the counts. So both are left out as far as they can be.
static bool Count(Job job, Task task, Run *run, GError **error) {
  g_auto(GStrv) words = NULL;
  if (!g_regex_match_simple(NEEDS_SHELL, task.command, G_REGEX_RAW, 0) &&
      g_shell_parse_argv(task.command, NULL, &words, NULL))
    job.arguments = (const char *const *)words;
  g_auto(GStrv) bare = g_environ_setenv(NULL, "TMPDIR", g_get_tmp_dir(), true);
  for (const char *const *name = WORDS("PATH", "LD_LIBRARY_PATH", "VALGRIND_LIB"); *name; name++)
    if (g_getenv(*name) != NULL)
      bare = g_environ_setenv(bare, *name, g_getenv(*name), true);

  char **whole = environ;
  environ = bare;
  g_autoptr(Counts) counts = CountJob(&job, task.measure->counting, &run->outcome, error);
  environ = whole;
  run->count = counts != NULL ? PickCount(task.measure, counts, task.outside) : 0;
  return counts != NULL;
}

Run *RunCapped(Task task, GError **error) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  uint64_t unit = MEBIBYTE * (task.is_build ? BUILD_FACTOR : 1);
  Job job = {.arguments = WORDS("/bin/sh", "-c", task.command),
             .directory = task.folder,
             .timeout_seconds = MAX(task.seconds, 0.001),
             .memory_limit_bytes = MEMORY_CAP_MIB * unit,
             .file_limit_bytes = OUTPUT_CAP_MIB * unit,
             .captures = true};
#ifdef __SANITIZE_ADDRESS__ // a lab runs the kit's programs, which then need terabytes of addresses
  job.memory_limit_bytes = RLIM_INFINITY;
#endif
  g_autoptr(Run) run = g_new0(Run, 1);
  const Outcome *outcome = &run->outcome;
  g_autoptr(GError) fault = NULL;
  bool has_run =
      task.measure != NULL ? Count(job, task, run, &fault) : RunJob(&job, &run->outcome, &fault);
  bool has_failed = outcome->timed_out || outcome->exit_status != 0;
  if (has_run && !has_failed)
    return g_steal_pointer(&run);
  if (!HasRoom(task.folder, error))
    return NULL;

  // The caps never send SIGKILL but at the time limit. A machine that is short of memory does.
  if (outcome->errors == NULL || g_error_matches(fault, PROCESS_ERROR, PROCESS_ERROR_START)) {
    g_propagate_error(error, g_steal_pointer(&fault));
  } else if (!outcome->timed_out && (SignalOf(outcome) == SIGKILL ||
                                     strstr(outcome->errors, "Killed signal terminated"))) {
    SetError(error, "'%s' was killed from outside; is the machine short of memory?", task.command);
  } else {
    run->failure = has_run || (has_failed && fault->domain == PROCESS_ERROR)
                       ? NameFailure(&job, outcome)
                       : g_strdup_printf("cannot be counted: %s", fault->message);
    return g_steal_pointer(&run);
  }
  return NULL;
}

void FreeRun(Run *run) {
  g_free(run->failure);
  ClearOutcome(&run->outcome);
  if (run->result != NULL)
    g_string_free(run->result, true);
  g_free(run);
}
