#include "benchmarks/course/caps.h"

#include <string.h>
#include <sys/resource.h>

#include "profiles/support/error.h"

// Memory is address space, of which valgrind and clang need a few hundred MiB for themselves. The
// caps and the grader together fit in the 768 MB that Gradescope gives by default.
enum { MEBIBYTE = 1 << 20, MEMORY_CAP_MIB = 512, OUTPUT_CAP_MIB = 32 };
enum { MOST_QUOTED_LINES = 16, MOST_QUOTED_BYTES = 2000 };

char *QuoteLines(const char *text) {
  g_autofree char *start = g_strchomp(g_strndup(text, MOST_QUOTED_BYTES));
  g_auto(GStrv) lines = g_strsplit(start, "\n", MOST_QUOTED_LINES + 1);
  GString *quote = g_string_new(NULL);
  for (size_t at = 0; lines[at] != NULL; at++)
    g_string_append_printf(quote, "\n  %s", at < MOST_QUOTED_LINES ? lines[at] : "...");
  return g_string_free(quote, false);
}

static char *NameFailure(const Outcome *outcome, const Allowance *allowance) {
  bool was_nearly_full = outcome->peak_bytes > (uint64_t)MEMORY_CAP_MIB * MEBIBYTE / 4 * 3;
  if (outcome->timed_out)
    return g_strdup_printf("hangs, or is far too slow: it was stopped at the limit of %g s",
                           allowance->seconds);
  if (strstr(outcome->errors, ": out of memory") != NULL || was_nearly_full)
    return g_strdup_printf("runs out of memory: the limit is %d MiB", MEMORY_CAP_MIB);
  if (outcome->signal == SIGXFSZ)
    return g_strdup_printf("prints or writes more than %d MiB", OUTPUT_CAP_MIB);
  if (outcome->signal != 0)
    return g_strdup_printf("crashes (%s)", g_strsignal(outcome->signal));
  return g_strdup("fails");
}

bool RunCapped(Job job, Allowance *allowance, Outcome *outcome, GError **error) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  job.captures = true;
  job.timeout_seconds = MAX(allowance->seconds - allowance->seconds_used, 0.001);
  job.memory_limit_bytes = (uint64_t)MEMORY_CAP_MIB * MEBIBYTE;
  job.file_limit_bytes = (uint64_t)OUTPUT_CAP_MIB * MEBIBYTE;

  g_auto(Outcome) own = {0};
  Outcome *result = outcome != NULL ? outcome : &own;
  bool succeeded = RunJob(&job, result, error);
  allowance->seconds_used += result->wall_seconds;
  if (succeeded && (result->timed_out || result->exit_status != 0)) {
    g_autofree char *failure = NameFailure(result, allowance);
    g_autofree char *quote = QuoteLines(result->errors);
    succeeded = SetError(error, "%s.%s", failure, quote);
  }
  return succeeded;
}
