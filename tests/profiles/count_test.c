// Counting under valgrind: every process exactly once, or an error that says why not.
#include "profiles/record/counter.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Each letter of its argument is a step. What is left of them goes to an exec.
static const char program[] =
    "#include <signal.h>\n#include <spawn.h>\n#include <sys/syscall.h>\n"
    "#include <sys/wait.h>\n#include <unistd.h>\n"
    "volatile long sink;\n"
    "__attribute__((noinline)) void Work(void) { for (long i = 0; i < 4000000; i++) sink += i; }\n"
    "int main(int count, char **words) {\n"
    "  for (char *step = words[1]; *step; step++) {\n"
    "    pid_t child;\n"
    "    if (*step == 'w') Work();\n"
    "    if (*step == 'd') { volatile char deep[40 << 20]; deep[0] = 1; }\n"
    "#ifndef ALONE\n"
    "    if (*step == 'f' && fork() == 0) { Work(); _exit(0); }\n"
    "    if (*step == 'v' && vfork() == 0) _exit(0);\n"
    "    if (*step == 's') posix_spawn(&child, \"/no/such\", 0, 0, words, 0);\n"
    "    if (*step == 'e') execl(words[0], words[0], step + 1, (char *)0);\n"
    "    if (*step == 'k') { if ((child = fork()) == 0) pause(); usleep(200000); kill(child, 9); "
    "}\n"
    "#endif\n"
    "    if (*step == 'r' && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) _exit(0);\n"
    "    wait(0);\n"
    "  }\n"
    "}\n";

static char *folder;
static double one_work; // the instructions of one call of Work

static Counts *Count(const char *name, const char *steps, Counting counting, GError **error) {
  Job job = {.arguments = WORDS(name, steps), .directory = folder, .captures = true};
  return CountJob(&job, counting, NULL, error);
}

static const CountedFunction *FindWork(const Counts *counts) {
  assert_non_null(counts);
  return g_hash_table_lookup(counts->functions, "Work");
}

static int BuildPrograms(G_GNUC_UNUSED void **state) {
  folder = g_dir_make_tmp("atpos-test-XXXXXX", NULL);
  const char *script =
      "printf %s \"$0\" >p.c && cc -O1 -o usual p.c && cc -O1 -DALONE -o alone p.c "
      "&& cc -O1 -static -s -o stripped p.c";
  g_free(ReadJobOutput(&(Job){.arguments = WORDS("sh", "-c", script, program), .directory = folder},
                       NULL));
  g_autoptr(Counts) counts = Count("./alone", "w", (Counting){0}, NULL);
  one_work = FindWork(counts)->self.instructions;
  return one_work < 4000000;
}

static int RemovePrograms(G_GNUC_UNUSED void **state) {
  g_free(ReadJobOutput(&(Job){.arguments = WORDS("rm", "-r", folder)}, NULL));
  g_free(folder);
  return 0;
}

static void AssertRefused(const char *name, const char *steps, const char *reason) {
  g_autoptr(GError) error = NULL;
  assert_null(Count(name, steps, (Counting){0}, &error));
  assert_non_null(strstr(error->message, reason));
}

static void WorkAroundForksAndExecsCountsOnce(G_GNUC_UNUSED void **state) {
  g_autoptr(Counts) counts = Count("./usual", "wvsfewewf", (Counting){.follows_calls = true}, NULL);
  assert_int_equal(FindWork(counts)->self.instructions, 5 * one_work);
  assert_int_equal(counts->has_calls, CanCountCalls());
  if (counts->has_calls)
    assert_int_equal(FindWork(counts)->calls, 5);
}

static void StrippedStaticProgramCountsOnceToo(G_GNUC_UNUSED void **state) {
  g_autoptr(Counts) counts = Count("./stripped", "wvfew", (Counting){0}, NULL);
  assert_non_null(counts);
  assert_in_range(counts->total.instructions, 2.97 * one_work, 3.03 * one_work);
  g_autoptr(Profile) profile = ProfileOfCounts(counts);
  for (FunctionId id = 0; id < profile->functions->len; id++)
    assert_false(g_str_has_prefix(FunctionAt(profile, id)->name, "0x"));
  AssertRefused("./stripped", "vvv", "do not strip it");
}

static void ProcessesThatCannotBeCountedAreAnError(G_GNUC_UNUSED void **state) {
  AssertRefused("./usual", "k", "SIGKILL");
  AssertRefused("./usual", "vr", "without calling the C library");
  AssertRefused("./alone", "r", "without calling the C library");
}

static void CountsThatAreCutShortAreAnError(G_GNUC_UNUSED void **state) {
  Job job = {.arguments = WORDS("./alone", "w"), .directory = folder, .file_limit_bytes = 8000};
  g_autoptr(GError) error = NULL;
  assert_null(CountJob(&job, (Counting){0}, NULL, &error));
  assert_non_null(strstr(error->message, "cut short"));
}

static double CountSystemCalls(const char *steps) {
  g_autoptr(Counts) counts = Count("./alone", steps, (Counting){.counts_system_calls = true}, NULL);
  return counts != NULL ? counts->total.system_calls : 0;
}

static void LargeStackAndSystemCallsAreCounted(G_GNUC_UNUSED void **state) {
  assert_int_equal(CountSystemCalls("dddd") - CountSystemCalls("d"), 3); // a wait for each step
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(WorkAroundForksAndExecsCountsOnce),
      cmocka_unit_test(StrippedStaticProgramCountsOnceToo),
      cmocka_unit_test(ProcessesThatCannotBeCountedAreAnError),
      cmocka_unit_test(CountsThatAreCutShortAreAnError),
      cmocka_unit_test(LargeStackAndSystemCallsAreCounted),
  };
  return cmocka_run_group_tests(tests, BuildPrograms, RemovePrograms);
}
