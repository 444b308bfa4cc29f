// atpos gen
#include "benchmarks/commands.h"
#include "benchmarks/workload/gen.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include <inttypes.h>

typedef struct {
  const char *directory;
  double scale;
  uint64_t seed;
} GenOptions;

enum { OPTION_SCALE = 256, OPTION_SEED };

static const struct argp_option option_table[] = {
    {"scale", OPTION_SCALE, "S", 0, "the workload's size; 1, the default, is that of 2008", 0},
    {"seed", OPTION_SEED, "N", 0, "picks the program (default " G_STRINGIFY(DEFAULT_SEED) ")", 0},
    {0},
};

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  GenOptions *options = state->input;
  if (key == OPTION_SCALE)
    options->scale = ParseNumberOption("--scale", value, MIN_SCALE, MAX_SCALE);
  else if (key == OPTION_SEED)
    options->seed = ParseCountOption("--seed", value, 0, UINT64_MAX);
  else if (key == ARGP_KEY_ARG && options->directory == NULL)
    options->directory = value;
  else if (key == ARGP_KEY_NO_ARGS)
    UsageError("name the folder to write to");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "DIR",
    .doc = "Write an m68k program shaped like the link of 2008, as DIR/*.o and DIR/lib.a.\v"
           "Example:\n"
           "  atpos gen --scale 0.25 work\n"
           "  atpos-ld-naive -o program work/*.o work/lib.a && qemu-m68k program",
};

int RunGen(int argc, char **argv) {
  GenOptions options = {.scale = 1, .seed = DEFAULT_SEED};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  Workload workload;
  g_autoptr(GError) error = NULL;
  if (!GenerateWorkload(options.directory, options.scale, options.seed, &workload, &error))
    return ReportError(error);
  printf("Wrote %u files to %s. The linked program prints %08" PRIx32 "\n", workload.inputs->len,
         options.directory, workload.checksum);
  g_ptr_array_unref(workload.inputs);
  return 0;
}
