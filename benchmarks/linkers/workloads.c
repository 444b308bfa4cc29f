// The benchmark's workloads, and how each is built.
#include "benchmarks/linkers/workloads.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "benchmarks/workload/gen.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"
#include "profiles/support/progress.h"

EMBED_FILE(hello_source, "benchmarks/linkers/programs/hello.c");
EMBED_FILE(javascript_source, "benchmarks/linkers/programs/javascript.c");
EMBED_FILE(containers_source, "benchmarks/linkers/programs/containers.cc");
EMBED_FILE(go_library_source, "benchmarks/linkers/programs/go_library.c");
EMBED_FILE(calls_source, "benchmarks/linkers/programs/calls.s");
EMBED_FILE(tour_source, "benchmarks/linkers/programs/tour.s");
EMBED_FILE(chain_source, "benchmarks/linkers/programs/chain.s");

#define DUKTAPE_FOLDER "/usr/share/duktape"
#define DUKTAPE_OUTPUT "[610,\"line\",1.5,\"TypeError\"]\n"

enum { FOLDER_MODE = 0777, MAX_SOURCE_BYTES = 64 * 1024 * 1024 };

struct Recipe {
  const char *source_name;
  const char *source_text;
  const char *library_source; // an installed file to compile with it, or NULL
  const char *archive;        // that the compiler must find, or NULL
  const char *packages;       // that hold those two
  bool is_m68k;
  bool is_cxx;
  const char *compile_flags; // with spaces between
  const char *link_flags;
  const char *expected_output;

  // For a tour.
  enum { TOUR_FORWARDS, TOUR_BACKWARDS, TOUR_AT_RANDOM } tour;
  unsigned calls_a_section; // or 0, for one section
};

static const Recipe hello = {
    .source_name = "hello.c",
    .source_text = hello_source,
    .compile_flags = "-O2",
    .link_flags = "",
    .expected_output = "hello, world\n",
};

static const Recipe duktape = {
    .source_name = "javascript.c",
    .source_text = javascript_source,
    .library_source = DUKTAPE_FOLDER "/duktape.c",
    .packages = "duktape-dev",
    .compile_flags = "-O2 -I" DUKTAPE_FOLDER,
    .link_flags = "-lm",
    .expected_output = DUKTAPE_OUTPUT,
};

static const Recipe duktape_debug = {
    .source_name = "javascript.c",
    .source_text = javascript_source,
    .library_source = DUKTAPE_FOLDER "/duktape.c",
    .packages = "duktape-dev",
    .compile_flags = "-O2 -g -ffunction-sections -fdata-sections -I" DUKTAPE_FOLDER,
    .link_flags = "-lm",
    .expected_output = DUKTAPE_OUTPUT,
};

static const Recipe containers = {
    .source_name = "containers.cc",
    .source_text = containers_source,
    .archive = "libstdc++.a",
    .packages = "g++-riscv64-linux-gnu",
    .is_cxx = true,
    .compile_flags = "-O2 -pthread",
    .link_flags = "-pthread -Wl,--whole-archive -lstdc++ -Wl,--no-whole-archive",
    .expected_output = "4 2 caught\n",
};

static const Recipe go_library = {
    .source_name = "go_library.c",
    .source_text = go_library_source,
    .archive = "libgo.a",
    .packages = "libgo-12-dev-riscv64-cross",
    .compile_flags = "-O2",
    .link_flags = "-pthread -Wl,-S -Wl,--whole-archive -lgo -Wl,--no-whole-archive -lm",
    .expected_output = "120 5 11\n",
};

#define CALLS(own)                                                                                 \
  {                                                                                                \
    .source_name = "calls.s", .source_text = calls_source,                                         \
    .compile_flags = "-Wa,--defsym,OWN=" #own ",--defsym,CALLS=", .link_flags = "-nostdlib",       \
    .expected_output = "ok\n"                                                                      \
  }

static const Recipe calls = CALLS(0);
static const Recipe own_calls = CALLS(1);

#define CHAIN(backwards)                                                                           \
  {                                                                                                \
    .source_name = "chain.s", .source_text = chain_source, .is_m68k = true,                        \
    .compile_flags = "-Wa,--defsym,BACKWARDS=" #backwards ",--defsym,JUMPS=",                      \
    .link_flags = "-nostdlib", .expected_output = "ok\n"                                           \
  }

static const Recipe chain = CHAIN(0);
static const Recipe chain_backwards = CHAIN(1);

static const Toolchain *ToolchainFor(const Recipe *recipe) {
  return &toolchains[recipe->is_m68k ? TOOLCHAIN_M68K : TOOLCHAIN_RISCV64];
}

static const char *CompilerFor(const Recipe *recipe) {
  return recipe->is_cxx ? ToolchainFor(recipe)->cxx_compiler : ToolchainFor(recipe)->c_compiler;
}

// The compiler prints a bare name for a file that it cannot find.
static bool CompilerFinds(const char *compiler, const char *archive) {
  g_autofree char *option = g_strconcat("-print-file-name=", archive, NULL);
  g_autofree char *path = ReadFirstLine(compiler, option, NULL);
  return path != NULL && g_path_is_absolute(path);
}

const char *MissingPackages(const BenchWorkload *workload) {
  const Recipe *recipe = workload->recipe;
  if (recipe == NULL)
    return NULL;
  if (!CompilerFinds(ToolchainFor(recipe)->c_compiler, "libc.a"))
    return ToolchainFor(recipe)->packages;
  if ((recipe->library_source != NULL && access(recipe->library_source, R_OK) != 0) ||
      (recipe->archive != NULL && !CompilerFinds(CompilerFor(recipe), recipe->archive)))
    return recipe->packages;
  return NULL;
}

// A checksum of all that an object is made from.
static char *CacheKey(const Recipe *recipe, const char *source, GError **error) {
  g_autofree char *version = ReadFirstLine(CompilerFor(recipe), "--version", error);
  g_autoptr(GString) text = version != NULL ? ReadInput(source, MAX_SOURCE_BYTES, error) : NULL;
  if (text == NULL)
    return NULL;
  g_string_append_printf(text, "\n%s\n%s", version, recipe->compile_flags);
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

static bool CompileIfStale(const Recipe *recipe, const char *source, const char *object,
                           GError **error) {
  g_autofree char *key = CacheKey(recipe, source, error);
  if (key == NULL)
    return false;
  g_autofree char *key_path = g_strconcat(object, ".key", NULL);
  g_autofree char *old_key = NULL;
  if (g_file_get_contents(key_path, &old_key, NULL, NULL) && g_str_equal(key, old_key) &&
      access(object, R_OK) == 0)
    return true;

  // An interrupted compiler must not leave a key beside half an object.
  unlink(key_path);
  ShowProgress("compiling %s", source);
  g_auto(GStrv) flags = g_strsplit(recipe->compile_flags, " ", -1);
  return Compile(CompilerFor(recipe), (const char **)flags, source, object, error) &&
         WriteOutput(key_path, key, strlen(key), error);
}

static bool BuildRecipe(const Recipe *recipe, const char *folder, Link *link, GError **error) {
  g_autofree char *source = g_build_filename(folder, recipe->source_name, NULL);
  g_autofree char *main_object = g_build_filename(folder, "main.o", NULL);
  g_autofree char *library_object = g_build_filename(folder, "library.o", NULL);
  if (!WriteOutput(source, recipe->source_text, strlen(recipe->source_text), error) ||
      !CompileIfStale(recipe, source, main_object, error))
    return false;
  bool has_library = recipe->library_source != NULL;
  if (has_library && !CompileIfStale(recipe, recipe->library_source, library_object, error))
    return false;
  g_auto(GStrv) flags = g_strsplit(recipe->link_flags, " ", -1);
  g_auto(GStrv) arguments =
      CONCAT_WORDS(WORDS(main_object), has_library ? WORDS(library_object) : NULL, flags);
  link->toolchain = ToolchainFor(recipe);
  link->expected_output = recipe->expected_output;
  link->arguments = AskLinkLine(CompilerFor(recipe), (const char **)arguments, error);
  return link->arguments != NULL;
}

static bool BuildProgram(const BenchWorkload *workload, const char *folder, double size, Link *link,
                         GError **error) {
  *link = (Link){.name = workload->name, .size = size};
  return BuildRecipe(workload->recipe, folder, link, error);
}

// An assembly file that repeats something. The number of times goes behind its flags.
static bool BuildRepeated(const BenchWorkload *workload, const char *folder, double size,
                          Link *link, GError **error) {
  *link = (Link){.name = g_strdup_printf("%.0f %s", size, workload->unit), .size = size};
  g_autofree char *flags = g_strdup_printf("%s%.0f", workload->recipe->compile_flags, size);
  Recipe recipe = *workload->recipe;
  recipe.compile_flags = flags;
  return BuildRecipe(&recipe, folder, link, error);
}

// Labelled calls, each of which leads to another, so that a run passes through them all.
static char *WriteTour(const Recipe *recipe, unsigned count) {
  g_autofree unsigned *order = NEW_ZEROED(unsigned, count);
  g_autoptr(GRand) random = g_rand_new_with_seed(DEFAULT_SEED);
  for (unsigned turn = 0; turn < count; turn++) {
    unsigned place = recipe->tour == TOUR_AT_RANDOM
                         ? (unsigned)g_rand_int_range(random, 0, (gint32)turn + 1)
                         : turn;
    order[turn] = order[place];
    order[place] = recipe->tour == TOUR_BACKWARDS ? count - 1 - turn : turn;
  }
  g_autofree unsigned *next = NEW_ZEROED(unsigned, count);
  for (unsigned turn = 0; turn < count; turn++)
    next[order[turn]] = turn + 1 < count ? order[turn + 1] : count;

  GString *text = g_string_new(NULL);
  g_string_printf(text, ".globl _start\n_start: call t0, l%u\n", order[0]);
  for (unsigned label = 0; label < count; label++) {
    if (recipe->calls_a_section > 0 && label % recipe->calls_a_section == 0)
      g_string_append_printf(text, ".section .text.%u, \"ax\"\n", label);
    g_string_append_printf(text, "l%u: call t0, l%u\n", label, next[label]);
  }
  g_string_append_printf(text, "l%u:\n%s", count, tour_source);
  return g_string_free(text, false);
}

static bool BuildTour(const BenchWorkload *workload, const char *folder, double size, Link *link,
                      GError **error) {
  *link = (Link){.name = workload->name, .size = size};
  g_autofree char *source = WriteTour(workload->recipe, (unsigned)MAX(size, 1));
  Recipe recipe = {"tour.s", source, .compile_flags = "-c", .link_flags = "-nostdlib",
                   .expected_output = "ok\n"};
  return BuildRecipe(&recipe, folder, link, error);
}

static bool BuildGenerated(G_GNUC_UNUSED const BenchWorkload *workload, const char *folder,
                           double size, Link *link, GError **error) {
  return GenerateLink(folder, size, DEFAULT_SEED, link, error);
}

#define PROGRAM(its_name, its_summary, its_recipe)                                                 \
  { .name = (its_name), .summary = (its_summary), .build = BuildProgram, .recipe = &(its_recipe) }

#define TOUR(name, summary, order, calls)                                                          \
  {                                                                                                \
    name, "calls " summary, 1000000, .build = BuildTour, .recipe = &(const Recipe) {               \
      .tour = (order), .calls_a_section = (calls)                                                  \
    }                                                                                              \
  }

const BenchWorkload bench_workloads[BENCH_WORKLOAD_COUNT] = {
    {"generated", "the generated m68k program, which the peers do not relax", .size = 1,
     .build = BuildGenerated},
    // From the smallest to the largest.
    PROGRAM("hello", "hello, world with glibc", hello),
    PROGRAM("duktape", "the Duktape JavaScript engine", duktape),
    PROGRAM("duktape-debug", "Duktape with -g and a section for each function", duktape_debug),
    PROGRAM("libstdc++", "a C++ program with all of libstdc++", containers),
    PROGRAM("libgo", "all of libgo, without debug sections", go_library),

    TOUR("next", "in one section, each to the next label", TOUR_FORWARDS, 0),
    TOUR("back", "in one section, each to the label before", TOUR_BACKWARDS, 0),
    TOUR("random", "in one section, to random labels", TOUR_AT_RANDOM, 0),
    TOUR("next-sections", "in sections of 20, each to the next label", TOUR_FORWARDS, 20),
    TOUR("back-sections", "in sections of 20, each to the label before", TOUR_BACKWARDS, 20),
    TOUR("random-sections", "in sections of 20, to random labels", TOUR_AT_RANDOM, 20),

    {"scales", "the generated program, by scale", .size = 1, .is_series = true,
     .build = BuildGenerated},
    {"calls", "labelled calls in one riscv64 section, by number", 100000, "calls", true,
     BuildRepeated, &calls},
    {"own-calls", "labelled calls in one riscv64 section, each to a label of its own", 100000,
     "own calls", true, BuildRepeated, &own_calls},
    {"chain", "m68k jumps that each fit once the next has shrunk, which the peers do not relax",
     10000, "jumps", true, BuildRepeated, &chain},
    {"chain-backwards", "the same, but each waits for the one before it", 10000, "jumps back", true,
     BuildRepeated, &chain_backwards},
};

static bool WriteResponseFile(const char *folder, const Link *link, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (char **argument = link->arguments; *argument != NULL; argument++) {
    g_autoptr(GString) word = g_string_new(*argument);
    g_string_replace(word, "\\", "\\\\", 0);
    g_string_replace(word, "\"", "\\\"", 0);
    g_string_append_printf(text, "\"%s\"\n", word->str);
  }
  g_autofree char *path = g_build_filename(folder, "link.rsp", NULL);
  return WriteOutput(path, text->str, text->len, error);
}

bool BuildWorkload(const BenchWorkload *workload, const char *parent, double size, Link *link,
                   GError **error) {
  g_autofree char *folder = workload->is_series
                                ? g_strdup_printf("%s/%s-%.10g", parent, workload->name, size)
                                : g_build_filename(parent, workload->name, NULL);
  if (g_mkdir_with_parents(folder, FOLDER_MODE) != 0)
    return SetError(error, "%s: %s", folder, g_strerror(errno));
  return workload->build(workload, folder, size, link, error) &&
         WriteResponseFile(folder, link, error);
}
