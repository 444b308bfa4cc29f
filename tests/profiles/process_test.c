// Running a job: its outcome, its limits, and what it leaves behind.
#include "profiles/support/process.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})

enum { MEBIBYTE = 1024 * 1024 };

static Outcome Run(Job job) {
  job.captures = true;
  Outcome outcome;
  assert_true(RunJob(&job, &outcome, NULL));
  return outcome;
}

static void AssertPrintedProcessIsGone(const Outcome *outcome) {
  pid_t process = (pid_t)strtol(outcome->output, NULL, 10);
  assert_true(process > 0);
  assert_int_equal(kill(process, 0), -1);
}

static void JobGetsItsFolderAndSettingsAndNoInput(void **state) {
  (void)state;
  Outcome outcome = Run((Job){.arguments = SHELL("cat; pwd; echo \"$WORDS\" >&2; exit 3"),
                              .settings = (const char *const[]){"WORDS=a b", NULL},
                              .directory = "/usr"});
  assert_string_equal(outcome.output, "/usr\n");
  assert_string_equal(outcome.errors, "a b\n");
  assert_int_equal(outcome.exit_status, 3);
  ClearOutcome(&outcome);
}

static void FailureQuotesTheJobsErrors(void **state) {
  (void)state;
  g_autoptr(GError) error = NULL;
  assert_null(ReadJobOutput(&(Job){.arguments = SHELL("echo why >&2; kill -9 $$")}, &error));
  assert_true(g_error_matches(error, PROCESS_ERROR, PROCESS_ERROR_FAILED));
  assert_string_equal(error->message, "sh was killed (Killed):\nwhy");
}

static void MissingProgramIsNotAnExitStatus(void **state) {
  (void)state;
  g_autoptr(GError) error = NULL;
  assert_null(ReadJobOutput(&(Job){.arguments = (const char *const[]){"/absent", NULL}}, &error));
  assert_true(g_error_matches(error, PROCESS_ERROR, PROCESS_ERROR_START));
}

static void TimeoutKillsEvenADetachedGrandchild(void **state) {
  (void)state;
  Job job = {.arguments = SHELL("setsid sleep 100 & echo $!; wait"), .timeout_seconds = 1};
  Outcome outcome = Run(job);
  AssertPrintedProcessIsGone(&outcome);
  g_autoptr(GError) error = NULL;
  assert_false(CheckOutcome(&job, &outcome, &error));
  assert_true(g_error_matches(error, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT));
  ClearOutcome(&outcome);
}

static void NothingStaysInTheBackground(void **state) {
  (void)state;
  Outcome outcome = Run((Job){.arguments = SHELL("sleep 100 & echo $!")});
  AssertPrintedProcessIsGone(&outcome);
  ClearOutcome(&outcome);
}

static volatile sig_atomic_t signals_seen;

static void CountSignal(int number) {
  (void)number;
  signals_seen++;
}

static void SignalKillsTheJobAndThenReachesTheCaller(void **state) {
  (void)state;
  signal(SIGTERM, CountSignal);
  g_autofree char *script = g_strdup_printf("sleep 100 & echo $!; kill %d; wait", getpid());
  Outcome outcome = Run((Job){.arguments = SHELL(script)});
  signal(SIGTERM, SIG_DFL);
  AssertPrintedProcessIsGone(&outcome);
  assert_int_equal(signals_seen, 1);
  ClearOutcome(&outcome);
}

static void PeakMemoryIsTheJobsAndNotTheCallers(void **state) {
  (void)state;
  char *ballast = g_strnfill(200 * MEBIBYTE, 'x');
  Outcome small = Run((Job){.arguments = SHELL("true")});
  Outcome large = Run((Job){.arguments = SHELL("dd if=/dev/zero of=/dev/null bs=100M count=1")});
  assert_in_range(small.peak_bytes, 1, 30 * MEBIBYTE);
  assert_in_range(large.peak_bytes, 100 * MEBIBYTE, 130 * MEBIBYTE);
  g_free(ballast);
  ClearOutcome(&small);
  ClearOutcome(&large);
}

static void OrphansAreMeasuredToo(void **state) {
  (void)state;
  Outcome outcome = Run((Job){.arguments = SHELL("(dd if=/dev/zero bs=100M count=1 &) | wc -c")});
  assert_true(outcome.peak_bytes >= 100 * MEBIBYTE);
  ClearOutcome(&outcome);
}

static void LimitsStopMemoryAndOutputFromGrowing(void **state) {
  (void)state;
  Outcome greedy = Run((Job){.arguments = SHELL("dd if=/dev/zero of=/dev/null bs=100M count=1"),
                             .memory_limit_bytes = 50 * MEBIBYTE});
  assert_int_equal(greedy.exit_status, 1);
  Outcome talkative =
      Run((Job){.arguments = SHELL("ulimit -c 0; exec yes"), .file_limit_bytes = 1000});
  assert_int_equal(strlen(talkative.output), 1000);
  ClearOutcome(&greedy);
  ClearOutcome(&talkative);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(JobGetsItsFolderAndSettingsAndNoInput),
      cmocka_unit_test(FailureQuotesTheJobsErrors),
      cmocka_unit_test(MissingProgramIsNotAnExitStatus),
      cmocka_unit_test(TimeoutKillsEvenADetachedGrandchild),
      cmocka_unit_test(NothingStaysInTheBackground),
      cmocka_unit_test(SignalKillsTheJobAndThenReachesTheCaller),
      cmocka_unit_test(PeakMemoryIsTheJobsAndNotTheCallers),
      cmocka_unit_test(OrphansAreMeasuredToo),
      cmocka_unit_test(LimitsStopMemoryAndOutputFromGrowing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
