// atpos-prof cc: runs the compiler with a mode's flags and libraries.
#include "profiles/commands/commands.h"
#include "profiles/record/modes.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"

#include <stdio.h>
#include <unistd.h>

// -g names the source files. The other flags are the mode's.
#define COMMON_FLAGS "-g -DATPOS_PROFILED"
#define COMMON_LINK_FLAGS "-Wl,-u,__wrap__exit,--wrap=_exit,--wrap=_Exit"

enum { MAX_RESPONSE_DEPTH = 4, MAX_RESPONSE_BYTES = 16 * 1024 * 1024 };

static const char help[] =
    "Usage: atpos-prof cc [--mode MODE] COMPILER-ARGUMENT...\n"
    "Run $CC, or cc, with the flags and libraries that a mode needs. Use it both to\n"
    "compile and to link. It takes gcc and clang.\n\n" MODES_HELP "\nExample:\n"
    "  atpos-prof cc -O2 -o demo demo.c\n"
    "  make CC='atpos-prof cc --mode sample'\n";

// With one of these, the result is not an executable. A shared library finds the runtime in the
// executable that loads it.
static const char *const non_linking_options[] = {
    "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "-shared", "--shared", NULL};

typedef struct {
  bool names_file; // which -v or -print-search-dirs alone does not
  bool stops_early;
  bool is_static;
} Purpose;

static void FindPurpose(char **arguments, int depth, Purpose *purpose) {
  for (; *arguments; arguments++) {
    const char *argument = *arguments;
    purpose->names_file |= argument[0] != '-' || argument[1] == '\0';
    purpose->stops_early |= g_strv_contains(non_linking_options, argument);
    purpose->is_static |= g_str_equal(argument, "-static") || g_str_equal(argument, "-static-pie");
    if (argument[0] != '@' || depth == MAX_RESPONSE_DEPTH ||
        !g_file_test(argument + 1, G_FILE_TEST_IS_REGULAR))
      continue;
    g_autoptr(GString) text = ReadInput(argument + 1, MAX_RESPONSE_BYTES, NULL);
    g_auto(GStrv) words = text ? g_strsplit_set(text->str, " \t\r\n\"'", -1) : NULL;
    if (words)
      FindPurpose(words, depth + 1, purpose);
  }
}

// `make CC='atpos-prof cc'` passes that CC on to this very command.
static GStrv FindCompiler(GError **error) {
  const char *compiler = g_getenv("CC");
  if (!compiler || !*compiler ||
      g_regex_match_simple("atpos-prof['\"]?\\s+cc\\b", compiler, G_REGEX_RAW, 0))
    compiler = "cc";
  GStrv words = NULL;
  if (!g_shell_parse_argv(compiler, NULL, &words, error))
    g_prefix_error(error, "CC: ");
  // If the compiler is a script that calls this command, the second call must not call the script.
  g_unsetenv("CC");
  return words;
}

static char *AskVersion(GStrv compiler, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compiler);
  g_strv_builder_add(builder, "--version");
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  return ReadJobOutput(&(Job){.arguments = (const char *const *)arguments}, error);
}

static void AddFlags(GStrvBuilder *builder, const char *flags) {
  g_auto(GStrv) words = g_strsplit(flags, " ", -1);
  g_strv_builder_addv(builder, (const char **)words);
}

// The mode's flags come last, so that they win over the user's.
static GStrv BuildCommand(const Mode *mode, GStrv compiler, bool is_clang, char **arguments) {
  const BuildFlags *build = FlagsOfBuild(mode->build);
  g_autofree char *headers = InstalledPath("include");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compiler);
  g_strv_builder_addv(builder, (const char **)arguments);
  AddFlags(builder, is_clang ? "-Qunused-arguments" : build->gcc_flags);
  AddFlags(builder, COMMON_FLAGS);
  AddFlags(builder, build->flags);
  g_strv_builder_add_many(builder, "-I", headers, NULL);

  Purpose purpose = {0};
  FindPurpose(arguments, 0, &purpose);
  if (purpose.names_file && !purpose.stops_early) {
    if (purpose.is_static && build->needs_dynamic_link)
      UsageError("the %s mode cannot link statically; leave out -static, or use the light mode",
                 mode->name);
    // -Xlinker keeps an earlier "-x c" from making a source file of the library.
    g_autofree char *runtime = InstalledPath("lib/libatpos.a");
    g_strv_builder_add_many(builder, "-Xlinker", runtime, NULL);
    AddFlags(builder, COMMON_LINK_FLAGS);
    AddFlags(builder, build->link_flags);
  }
  return g_strv_builder_end(builder);
}

// argp would take the compiler's options for its own, so --mode is looked for here, and removed.
static const Mode *TakeMode(char **arguments) {
  const char *name = DEFAULT_MODE;
  char **kept = arguments;
  for (; *arguments; arguments++) {
    if (g_str_has_prefix(*arguments, "--mode="))
      name = *arguments + strlen("--mode=");
    else if (!g_str_equal(*arguments, "--mode"))
      *kept++ = *arguments;
    else if (!(name = *++arguments))
      UsageError("--mode needs a value");
  }
  *kept = NULL;
  return ChooseMode(name);
}

int RunCc(int argc, char **argv) {
  (void)argc;
  char **arguments = argv + 1;
  const Mode *mode = TakeMode(arguments);
  if (!arguments[0])
    UsageError("give the compiler's arguments");
  if (g_str_equal(arguments[0], "--help"))
    return fputs(help, stdout) == EOF;
  if (g_str_equal(arguments[0], "--version"))
    return puts(argp_program_version) == EOF;

  g_autoptr(GError) error = NULL;
  g_auto(GStrv) compiler = FindCompiler(&error);
  g_autofree char *version = compiler ? AskVersion(compiler, &error) : NULL;
  if (!version)
    return ReportError(error);
  g_auto(GStrv) command = BuildCommand(mode, compiler, strstr(version, "clang"), arguments);
  execvp(command[0], command);
  SetError(&error, "cannot run %s: %s", command[0], g_strerror(errno));
  return ReportError(error);
}
