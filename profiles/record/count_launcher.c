// Starts valgrind for each program that a counted command runs, in the cheapest way that is right.
//
// At an exec, valgrind starts afresh through the program that VALGRIND_LAUNCHER names, and passes
// it its own options. That program is the caller's own executable, taken over before main as the
// supervisor is. So every image gets files of its own, and a tool that suits it. Our settings
// travel as options of a tool "atpos", which valgrind passes on and otherwise ignores.
#include "profiles/record/count_launcher.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "profiles/record/object_file.h"

#define VALGRIND_OPTION "--atpos:valgrind="
#define FOLDER_OPTION "--atpos:folder="
#define COUNTING_OPTION "--atpos:counting=" // a digit for each field

enum { OWN_OPTIONS = 3 };

// valgrind's own limit on the stack is 16 MB, and it hides a `ulimit -s` within the command from
// us.
#define LEAST_STACK_BYTES (256UL << 20)
#define MOST_STACK_BYTES (4UL << 30)

// valgrind takes the highest descriptors for itself, and cannot where there are 2^30.
#define MOST_OPEN_FILES (1UL << 20)

static bool MayStartProcesses(const char *path) {
  static const char *const signs[] = {
      "fork",    "_Fork",    "vfork",  "clone",   "daemon",      "forkpty",     "system", "popen",
      "wordexp", "execl",    "execle", "execlp",  "execv",       "execve",      "execvp", "execvpe",
      "fexecve", "execveat", "dlopen", "dlmopen", "posix_spawn", "posix_spawnp"};
  g_autoptr(ObjectFile) file = LoadObjectFile(path);
  for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
    if (MentionsSymbol(file, signs[i]))
      return true;
  return file->elf == NULL;
}

// The C library defines those functions, but calls them only when it is asked to.
static bool HasLibraryThatMayStartProcesses(const char *path) {
  g_autofree char *list = NULL;
  if (!g_spawn_sync(NULL, (char **)WORDS("/usr/bin/ldd", path), NULL, G_SPAWN_STDERR_TO_DEV_NULL,
                    NULL, NULL, &list, NULL, NULL, NULL))
    return true;
  g_auto(GStrv) lines = g_strsplit(list, "\n", 0);
  for (char **line = lines; *line != NULL; line++) {
    g_auto(GStrv) fields =
        g_regex_split_simple("^\t(?:.* => )?(.*/.*) \\(0x", *line, G_REGEX_RAW, 0);
    if (g_strv_length(fields) > 1 &&
        !g_regex_match_simple("/(libc\\.so|ld-linux)[^/]*$", fields[1], G_REGEX_RAW, 0) &&
        MayStartProcesses(fields[1]))
      return true;
  }
  return false;
}

static ImageKind ChooseKind(const char *program, Counting counting) {
  g_autofree char *path = g_find_program_in_path(program);
  if (path == NULL)
    return IMAGE_WATCHED;
  g_autoptr(ObjectFile) file = LoadObjectFile(path);
  if (file->elf != NULL && file->symbols->len == 0 && !MentionsSymbol(file, "__libc_start_main"))
    return IMAGE_CLOCKED;
  return counting.follows_calls || counting.counts_system_calls || MayStartProcesses(path) ||
                 HasLibraryThatMayStartProcesses(path)
             ? IMAGE_WATCHED
             : IMAGE_PLAIN;
}

G_GNUC_PRINTF(2, 3) static void AddOption(GPtrArray *words, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_ptr_array_add(words, g_strdup_vprintf(format, values));
  va_end(values);
}

static void AddCallgrindOptions(GPtrArray *words, ImageKind kind, Counting counting) {
  AddOption(words, "--compress-strings=no");
  AddOption(words, "--compress-pos=no");
  AddOption(words, "--skip-plt=%s", counting.follows_calls ? "yes" : "no"); // else as cachegrind
  AddOption(words, "--dump-instr=%s", counting.keeps_sites ? "yes" : "no");
  AddOption(words, "--dump-line=%s", counting.keeps_sites ? "no" : "yes");
  AddOption(words, "--collect-systime=%s", counting.counts_system_calls ? "yes" : "no");
  if (kind == IMAGE_CLOCKED)
    AddOption(words, "--dump-every-bb=1");
  for (const char *const *name = fork_functions; *name != NULL; name++)
    AddOption(words, "--dump-before=%s", *name);
  for (const char *const *name = exec_functions; *name != NULL; name++)
    AddOption(words, "--dump-before=%s", *name);
}

static void AddToolOptions(GPtrArray *words, ImageKind kind, Counting counting,
                           const char *folder) {
  // cachegrind is the faster, but cannot write its counts in parts.
  const char *tool = kind == IMAGE_PLAIN ? "cachegrind" : "callgrind";
  g_autoptr(GString) place = g_string_new(folder);
  g_string_replace(place, "%", "%%", 0);
  g_string_append_printf(place, "/" COUNTS_PREFIX "%d-%" G_GINT64_FORMAT "-%d.%%p", kind,
                         g_get_monotonic_time(), getpid());
  AddOption(words, "--tool=%s", tool);
  AddOption(words, "--%s-out-file=%s", tool, place->str);
  AddOption(words, "--log-file=%s.log", place->str);
  AddOption(words, "--cache-sim=%s", counting.simulates ? "yes" : "no");
  AddOption(words, "--branch-sim=%s", counting.simulates ? "yes" : "no");

  // To name a cache is to turn callgrind's simulator on. cachegrind would ask the machine for its
  // caches even so, and gives up on some.
  if (counting.simulates || kind == IMAGE_PLAIN) {
    AddOption(words, "--I1=%d,8,64", FIRST_LEVEL_CACHE_BYTES);
    AddOption(words, "--D1=%d,8,64", FIRST_LEVEL_CACHE_BYTES);
    AddOption(words, "--LL=%d,8,64", LAST_LEVEL_CACHE_BYTES);
  }

  // Left to run ahead of a branch, cachegrind also counts instructions that the branch skips.
  if (kind == IMAGE_PLAIN)
    AddOption(words, "--vex-guest-chase=no");
  else
    AddCallgrindOptions(words, kind, counting);
}

static void FitLimits(GPtrArray *words) {
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  AddOption(words, "--main-stacksize=%lu",
            CLAMP(limit.rlim_cur, LEAST_STACK_BYTES, MOST_STACK_BYTES));
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = MIN(limit.rlim_cur, MOST_OPEN_FILES);
  limit.rlim_max = MIN(limit.rlim_max, MOST_OPEN_FILES);
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Our options are followed by those of the image before, if there was one, and then the command.
__attribute__((constructor)) static void LaunchIfAsked(int count, char **arguments) {
  if (count <= OWN_OPTIONS + 1 || !g_str_has_prefix(arguments[1], VALGRIND_OPTION))
    return;
  const char *valgrind = arguments[1] + strlen(VALGRIND_OPTION);
  const char *digits = arguments[3] + strlen(COUNTING_OPTION);
  Counting counting = {digits[0] == '1', digits[1] == '1', digits[2] == '1', digits[3] == '1'};
  char **command = arguments + 1;
  while (command[1] != NULL && g_str_has_prefix(*command, "--"))
    command++;

  GPtrArray *words = g_ptr_array_new();
  g_ptr_array_add(words, (char *)valgrind);
  for (int i = 1; i <= OWN_OPTIONS; i++)
    g_ptr_array_add(words, arguments[i]);
  AddToolOptions(words, ChooseKind(*command, counting), counting,
                 arguments[2] + strlen(FOLDER_OPTION));
  FitLimits(words);
  g_ptr_array_add(words, NULL);

  // Threads take even turns, or else their shares of the work would differ from run to run.
  GStrv all = CONCAT_WORDS(words->pdata,
                           WORDS("--command-line-only=yes", "--trace-children=yes", "--vgdb=no",
                                 "--demangle=no", "--fair-sched=try", "--"),
                           command);
  g_setenv("VALGRIND_LAUNCHER", g_file_read_link("/proc/self/exe", NULL), true);
  execv(valgrind, all);
  perror(valgrind);
  _exit(NOT_FOUND_STATUS);
}

GStrv CountingCommand(const char *const *arguments, Counting counting, const char *folder) {
  g_autofree char *found = g_find_program_in_path("valgrind");
  if (found == NULL)
    return CONCAT_WORDS(WORDS("valgrind"), arguments); // which fails with the right message

  // Debian's valgrind is a script around this, and would change the environment at every exec.
  g_autofree char *binary = g_strconcat(found, ".bin", NULL);
  g_autofree char *valgrind = g_strconcat(
      VALGRIND_OPTION, g_file_test(binary, G_FILE_TEST_IS_EXECUTABLE) ? binary : found, NULL);
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *place = g_strconcat(FOLDER_OPTION, folder, NULL);
  g_autofree char *digits =
      g_strdup_printf(COUNTING_OPTION "%d%d%d%d", counting.follows_calls, counting.simulates,
                      counting.keeps_sites, counting.counts_system_calls);
  return CONCAT_WORDS(WORDS(self, valgrind, place, digits), arguments);
}
