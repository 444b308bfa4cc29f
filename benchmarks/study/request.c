// The command line of `atpos study`.
#include <string.h>
#include <sys/stat.h>

#include "benchmarks/study/study.h"
#include "benchmarks/trials/machine.h"
#include "benchmarks/trials/options.h"
#include "benchmarks/workload/gen.h"
#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"

// The baseline's time grows with the square of this, and it links nine or ten times.
#define DEFAULT_SCALE 0.25
// The last steps differ by a tenth, which takes many rounds to show; but their links are short.
#define DEFAULT_RUNS 50
#define DEFAULT_BUDGET 0.5
#define DEFAULT_TIMEOUT 300
#define DEFAULT_OUT "atpos-study"

enum {
  OPTION_SCALE = 256,
  OPTION_SEED,
  OPTION_BACK_ENDS,
  OPTION_TARGET,
  OPTION_FACT,
  OPTION_CHECK
};

static const struct argp_option options[] = {
    {"out", 'o', "DIR", 0, "write the results here (default " DEFAULT_OUT ")", 0},
    {"back-ends", OPTION_BACK_ENDS, "LIST", 0,
     "study only these, with commas between; the first is the baseline", 0},
    {"fact", OPTION_FACT, "KEY=VALUE", 0, "note this in the page and in every profile", 0},
    {"check", OPTION_CHECK, "DIR", 0,
     "confirm the study recorded in DIR: its bytes, its call counts and the fall of the lookups",
     0},
    {NULL, 0, NULL, 0, "With no FILE:", 1},
    {"scale", OPTION_SCALE, "S", 0,
     "the workload's size; 1 is that of 2008 (default " G_STRINGIFY(DEFAULT_SCALE) ")", 1},
    {"seed", OPTION_SEED, "N", 0, "another workload of the same shape", 1},
    {NULL, 0, NULL, 0, "With FILEs:", 2},
    {NULL, 'l', "LIB", 0, "link with this library", 2},
    {NULL, 'L', "DIR", 0, "look for libraries here", 2},
    {NULL, 'I', "DIR", 0, "look for headers here", 2},
    {NULL, 'D', "MACRO", 0, "define this macro", 2},
    {"target", OPTION_TARGET, "NAME", 0, "riscv64 or m68k (default: the objects', or riscv64)", 2},
    {0},
};

// clang-format off
static const char help[] =
    "Link one program with every back end under both schedules, and show where the time goes.\v"
    "With no FILE, the program is the generated workload. A FILE is a C, C++ or assembly source, "
    "an object or an archive, and is linked statically with the C library. Each linker is "
    "timed six times, and up to " G_STRINGIFY(DEFAULT_RUNS) " while that takes under "
    G_STRINGIFY(DEFAULT_BUDGET) " s in all. --runs and --budget can ask for fewer. The default "
    "--timeout is " G_STRINGIFY(DEFAULT_TIMEOUT) ".\n\n"
    "Example:\n"
    "  atpos study --scale 1\n"
    "  atpos study --out hello-study hello.c -lm";
// clang-format on

typedef struct {
  Request request;
  const char *generator_option; // the last one given that needs the generated workload, or NULL
  const char *compiler_option;  // the last one given that needs files, or NULL
} Parsing;

static void ParseFact(Request *request, const char *text) {
  const char *equals = strchr(text, '=');
  if (equals == NULL || equals == text)
    UsageError("--fact takes KEY=VALUE, not '%s'", text);
  Fact fact = {g_utf8_make_valid(text, equals - text), g_strdup(equals + 1)};
  g_array_append_val(request->facts, fact);
}

static void AddCompilerFlag(Parsing *parsing, GPtrArray *flags, int letter, const char *value) {
  parsing->compiler_option = g_strdup_printf("-%c", letter);
  if (*value == '\0')
    UsageError("-%c needs a value", letter);
  g_ptr_array_add(flags, g_strconcat(parsing->compiler_option, value, NULL));
}

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  Parsing *parsing = state->input;
  Request *request = &parsing->request;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->plan;
    return 0;
  case 'o':
    request->out = value;
    return 0;
  case OPTION_BACK_ENDS:
    request->back_ends = value;
    return 0;
  case OPTION_FACT:
    ParseFact(request, value);
    return 0;
  case OPTION_CHECK:
    request->check = value;
    return 0;
  case OPTION_SCALE:
    parsing->generator_option = "--scale";
    request->has_scale = true;
    request->scale = ParseNumberOption("--scale", value, MIN_SCALE, MAX_SCALE);
    return 0;
  case OPTION_SEED:
    parsing->generator_option = "--seed";
    request->seed = ParseCountOption("--seed", value, 0, UINT64_MAX);
    return 0;
  case OPTION_TARGET:
    parsing->compiler_option = "--target";
    request->toolchain = CHOOSE_ROW("target", value, toolchains);
    return 0;
  case 'l':
  case 'L':
    AddCompilerFlag(parsing, request->link_flags, key, value);
    return 0;
  case 'I':
  case 'D':
    AddCompilerFlag(parsing, request->compile_flags, key, value);
    return 0;
  case ARGP_KEY_ARG:
    g_ptr_array_add(request->files, value);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static bool IsChecked(const Request *request, const char *folder) {
  struct stat checked;
  struct stat other;
  return request->check != NULL && stat(request->check, &checked) == 0 &&
         stat(folder, &other) == 0 && checked.st_dev == other.st_dev &&
         checked.st_ino == other.st_ino;
}

// A check that replaced the study that it checks would pass the second time.
static void ChooseOut(Request *request) {
  if (request->out == NULL)
    request->out = IsChecked(request, DEFAULT_OUT) ? "atpos-check" : DEFAULT_OUT;
  if (IsChecked(request, request->out))
    UsageError("%s is the study to check, so give --out another folder", request->out);
}

Request ParseRequest(int argc, char **argv) {
  Parsing parsing = {
      .request = {
          .scale = DEFAULT_SCALE,
          .seed = DEFAULT_SEED,
          .plan = {DEFAULT_RUNS, FEWEST_FOR_INTERVAL, DEFAULT_BUDGET, DEFAULT_TIMEOUT},
          .files = g_ptr_array_new(),
          .compile_flags = g_ptr_array_new(),
          .link_flags = g_ptr_array_new(),
          .facts = NEW_GARRAY(Fact),
          .command = QuoteInvocation(argc, argv),
      }};
  const struct argp_child children[] = {{&plan_parser, 0, "Timing:", 3}, {0}};
  struct argp parser = {options, ParseOption, "[FILE... -lLIB...]", help, children, NULL, NULL};
  argp_parse(&parser, argc, argv, 0, NULL, &parsing);

  if (IsGenerated(&parsing.request) && parsing.compiler_option != NULL)
    UsageError("%s needs a FILE to link", parsing.compiler_option);
  if (!IsGenerated(&parsing.request) && parsing.generator_option != NULL)
    UsageError("%s is for the generated workload, so it does not go with a FILE",
               parsing.generator_option);
  ChooseOut(&parsing.request);
  return parsing.request;
}
