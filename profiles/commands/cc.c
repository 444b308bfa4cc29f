// atpos-prof cc and c++: run the compiler with a mode's flags and libraries.
#include "profiles/commands/commands.h"
#include "profiles/record/modes.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"

#define HAVE_DECL_BASENAME 1 // or libiberty declares it anew
#include <libiberty/libiberty.h>
#include <stdio.h>
#include <unistd.h>

// -g names the source files. The other flags are the mode's.
#define COMMON_FLAGS "-g -DATPOS_PROFILED"
#define RUNTIME_LINK_FLAGS "-Wl,-u,__wrap__exit,--wrap=_exit,--wrap=_Exit"

typedef struct {
  const char *command; // of atpos-prof, and the system's compiler of the same name
  const char *variable;
  const char *example_source;
} Language;

static const Language c = {"cc", "CC", "demo.c"};
static const Language cxx = {"c++", "CXX", "demo.cc"};

typedef struct {
  GStrv words;
  char *version; // all that --version prints
  bool is_clang;
  bool is_cxx;
} Compiler;

static void PrintHelp(const Language *language) {
  const char *command = language->command;
  printf("Usage: atpos-prof %s [--mode MODE] COMPILER-ARGUMENT...\n"
         "Run $%s, or %s, with the flags and libraries that a mode needs: " DEFAULT_MODE
         ", unless you\n"
         "name another. Use it both to compile and to link. It takes gcc and clang.\n"
         "Sampling needs no special build.\n\n" MODES_HELP "\nExample:\n",
         command, language->variable, command);
  printf("  atpos-prof %s -O2 -o demo %s\n", command, language->example_source);
  printf("  %s='atpos-prof %s' cmake -S . -B counted\n", language->variable, command);
}

// With one of these, the result is not an executable. A shared library finds the runtime in the
// executable that loads it.
static const char *const non_linking_options[] = {
    "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "-shared", "--shared", NULL};

typedef struct {
  bool names_file; // which -v or -print-search-dirs alone does not
  bool stops_early;
  bool is_static;
} Purpose;

// Reads response files as gcc does. The words that come from them last as long as this process.
static Purpose FindPurpose(char **arguments) {
  static char **words;
  words = arguments - 1; // the first word is taken for the command's name
  int count = (int)g_strv_length(words);
  expandargv(&count, &words);
  Purpose purpose = {0};
  for (int i = 1; i < count; i++) {
    const char *word = words[i];
    purpose.names_file |= word[0] != '-' || word[1] == '\0';
    purpose.stops_early |= g_strv_contains(non_linking_options, word) ||
                           g_str_equal(word, "c-header") || g_str_equal(word, "c++-header");
    purpose.is_static |= g_str_equal(word, "-static") || g_str_equal(word, "-static-pie");
  }
  return purpose;
}

// `make CC='atpos-prof cc'` passes that CC on to this very command, and CMake its first word.
static GStrv ReadCompilerWords(const Language *language, GError **error) {
  const char *compiler = g_getenv(language->variable);
  if (!compiler || !*compiler ||
      g_regex_match_simple("atpos-prof['\"]?(\\s|$)", compiler, G_REGEX_RAW, 0))
    compiler = language->command;
  GStrv words = NULL;
  if (!g_shell_parse_argv(compiler, NULL, &words, error))
    g_prefix_error(error, "%s: ", language->variable);
  // If the compiler is a script that calls this command, the second call must not call the script.
  g_unsetenv(language->variable);
  return words;
}

static bool FindCompiler(const Language *language, Compiler *compiler, GError **error) {
  compiler->words = ReadCompilerWords(language, error);
  g_auto(GStrv) question = CONCAT_WORDS(compiler->words, WORDS("--version"));
  if (compiler->words)
    compiler->version = ReadJobOutput(&(Job){.arguments = (const char **)question}, error);
  if (!compiler->version)
    return false;
  compiler->is_clang = strstr(compiler->version, "clang");
  compiler->is_cxx = language == &cxx;
  for (char **word = compiler->words; *word; word++)
    compiler->is_cxx |= g_regex_match_simple("^[^-].*\\+\\+(-[0-9]+)?$", *word, G_REGEX_RAW, 0);
  return true;
}

static void ClearCompiler(Compiler *compiler) {
  g_strfreev(compiler->words);
  g_free(compiler->version);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, ClearCompiler)

// Build systems tell compilers apart by this text. Meson takes its first number for clang's
// version.
static void PrintVersions(const Compiler *compiler) {
  if (compiler->is_clang)
    printf("%s%s\n", compiler->version, argp_program_version);
  else
    printf("%s\n%s", argp_program_version, compiler->version);
}

static void AddFlags(GStrvBuilder *builder, const char *flags) {
  g_auto(GStrv) words = g_strsplit(flags ? flags : "", " ", -1);
  g_strv_builder_addv(builder, (const char **)words);
}

// The mode's flags come last, so that they win over the user's.
static GStrv BuildCommand(const BuildFlags *build, const Compiler *compiler, char **arguments,
                          bool links) {
  g_autofree char *headers = InstalledPath("include");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compiler->words);
  g_strv_builder_addv(builder, (const char **)arguments);
  AddFlags(builder, compiler->is_clang ? "-Qunused-arguments" : build->gcc_flags);
  if (compiler->is_cxx)
    AddFlags(builder, compiler->is_clang ? build->clangxx_flags : build->gxx_flags);
  AddFlags(builder, COMMON_FLAGS);
  AddFlags(builder, build->flags);
  g_strv_builder_add_many(builder, "-I", headers, NULL);

  if (links && build->link_flags) {
    // -Xlinker keeps an earlier "-x c" from making a source file of the library.
    g_autofree char *runtime = InstalledPath("lib/libatpos.a");
    g_strv_builder_add_many(builder, "-Xlinker", runtime, NULL);
    AddFlags(builder, RUNTIME_LINK_FLAGS);
    AddFlags(builder, build->link_flags);
    if (compiler->is_cxx && compiler->is_clang)
      AddFlags(builder, build->clangxx_link_flags);
  }
  return g_strv_builder_end(builder);
}

// A C function that is only declared "inline" has no code of its own, and links as long as every
// call is inlined. Hooks take its address, and the lines mode inlines nothing.
//
// The compiler's messages must go straight to the user, so a failed link runs again to be read.
static int LinkAndExplain(GStrv command, const Mode *mode) {
  g_autoptr(GError) error = NULL;
  Job job = {.arguments = (const char *const *)command, .forwards_signals = true};
  g_auto(Outcome) outcome = {0};
  if (!RunJob(&job, &outcome, &error))
    return ReportError(error);
  int status = outcome.exit_status;
  if (status == 0 || outcome.signal)
    return status;

  job = (Job){.arguments = job.arguments, .settings = WORDS("LC_ALL=C"), .captures = true};
  if (RunJob(&job, &outcome, NULL) &&
      g_regex_match_simple("undefined (reference|symbol)", outcome.errors, G_REGEX_RAW, 0))
    fprintf(stderr,
            "%s: note: if the missing function is declared plain 'inline', the %s mode needs its "
            "code: make it 'static inline', or sample an ordinary build instead\n",
            program_invocation_name, mode->name);
  return status;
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

static int Compile(const Language *language, char **arguments) {
  const Mode *mode = TakeMode(arguments);
  if (!arguments[0])
    UsageError("give the compiler's arguments");
  if (g_str_equal(arguments[0], "--help")) {
    PrintHelp(language);
    return 0;
  }

  g_autoptr(GError) error = NULL;
  g_auto(Compiler) compiler = {0};
  if (!FindCompiler(language, &compiler, &error))
    return ReportError(error);
  if (g_str_equal(arguments[0], "--version")) {
    PrintVersions(&compiler);
    return 0;
  }

  Purpose purpose = FindPurpose(arguments);
  bool links = purpose.names_file && !purpose.stops_early;
  if (links && purpose.is_static && mode->build == BUILD_SAMPLE)
    UsageError("the sample mode cannot link statically; leave out -static, or use the light mode");
  g_auto(GStrv) command = BuildCommand(FlagsOfBuild(mode->build), &compiler, arguments, links);
  if (links && language == &c && (mode->build == BUILD_HOOKS || mode->build == BUILD_LINES))
    return LinkAndExplain(command, mode);
  execvp(command[0], command);
  SetError(&error, "cannot run %s: %s", command[0], g_strerror(errno));
  return ReportError(error);
}

int RunCc(int argc, char **argv) {
  (void)argc;
  return Compile(&c, argv + 1);
}

int RunCxx(int argc, char **argv) {
  (void)argc;
  return Compile(&cxx, argv + 1);
}
