#include "benchmarks/course/build.h"

#include <errno.h>
#include <sys/stat.h>

#include "benchmarks/course/grade.h"
#include "benchmarks/trials/scratch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

enum { DEBUG_BUILD_SECONDS = 60 };

// As linker/rules.mk builds a back end by default, less the debug information.
static const char *const compile_flags[] = {
    "-std=gnu17", "-D_GNU_SOURCE", "-O2", "-Wall", "-Werror=implicit-function-declaration",
#ifdef __x86_64__
    "-mpopcnt",
#endif
    NULL};

// $CC, or cc, with the flags for a back end and then `more`.
static bool RunCompiler(const char *folder, const char *const *more, Allowance *allowance,
                        Outcome *outcome, GError **error) {
  const char *setting = g_getenv("CC");
  g_auto(GStrv) compiler = NULL;
  if (!g_shell_parse_argv(setting != NULL && *setting ? setting : "cc", NULL, &compiler, error))
    return false;
  g_autofree char *include = InstalledPath("include");
  g_autofree char *course = CoursePath(".");
  g_autofree char *index = CoursePath("linker/index");
  g_auto(GStrv) arguments = CONCAT_WORDS(
      compiler, compile_flags, WORDS("-I", include, "-I", course, "-iquote", index), more);
  return RunCapped((Job){.arguments = (const char *const *)arguments, .directory = folder},
                   allowance, outcome, error);
}

// The source is alone in its folder, so it can include the course's headers and no neighbours.
static bool CompileSource(Entrant *entrant, const char *name, const GString *source,
                          GError **error) {
  g_autofree char *folder = g_build_filename(entrant->folder, "source", NULL);
  g_autofree char *argument = g_strconcat("./", name, NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  if (g_mkdir_with_parents(folder, S_IRWXU) != 0)
    return SetError(error, "%s: %s", folder, g_strerror(errno));
  if (!WriteOutput(path, source->str, source->len, error))
    return false;

  const char *arguments[] = {"-c", "-o", "../back_end.o", "-x", "c", argument, NULL};
  g_auto(Outcome) outcome = {0};
  bool compiled = RunCompiler(folder, arguments, &entrant->allowance, &outcome, error);
  if (compiled)
    entrant->warnings = QuoteLines(outcome.errors);
  return compiled;
}

static bool LinkWith(Entrant *entrant, const char *part, const char *program, GError **error) {
  g_autofree char *object = InstalledPath(part);
  const char *arguments[] = {"-o",       program,  "back_end.o", object,     "-lelf",
                             "-lxxhash", "-lzstd", "-lm",        "-pthread", NULL};
  return RunCompiler(entrant->folder, arguments, &entrant->allowance, NULL, error);
}

// Folders' names are all of one length, which would otherwise show in instruction counts.
bool BuildEntrant(const char *name, const GString *source, double seconds, Entrant *entrant,
                  GError **error) {
  static unsigned count;
  *entrant = (Entrant){.folder = ScratchPath("entrant-%06u", count++), .allowance = {seconds, 0}};
  entrant->linker = g_build_filename(entrant->folder, "atpos-ld", NULL);
  entrant->checker = g_build_filename(entrant->folder, "check", NULL);
  entrant->windows = g_build_filename(entrant->folder, "windows", NULL);
  return CompileSource(entrant, name, source, error) &&
         LinkWith(entrant, "libexec/atpos/grade/linker.o", entrant->linker, error) &&
         LinkWith(entrant, "libexec/atpos/grade/checker.o", entrant->checker, error) &&
         LinkWith(entrant, "libexec/atpos/grade/windows.o", entrant->windows, error);
}

bool BuildForDebugging(const char *source, const char *calls, const char *program, GError **error) {
  g_autofree char *back_end = g_canonicalize_filename(source, NULL);
  g_autofree char *driver = g_canonicalize_filename(calls, NULL);
  const char *const *arguments =
      WORDS("-O0", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-o", program,
            "-x", "c", back_end, driver, "-lxxhash", "-lm");
  return RunCompiler(NULL, arguments, &(Allowance){DEBUG_BUILD_SECONDS, 0}, NULL, error);
}

void ClearEntrant(Entrant *entrant) {
  if (entrant->folder != NULL)
    g_free(ReadJobOutput(&(Job){.arguments = WORDS("rm", "-rf", entrant->folder)}, NULL));
  g_free(entrant->folder);
  g_free(entrant->linker);
  g_free(entrant->checker);
  g_free(entrant->windows);
  g_free(entrant->warnings);
  *entrant = (Entrant){0};
}
