// Link commands, and the generated workload as one of them.
#include "benchmarks/trials/link.h"

#include <inttypes.h>

#include "benchmarks/workload/gen.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

#define MAX_PROGRAM_BYTES ((size_t)4 << 30)

bool GenerateLink(const char *folder, double scale, uint64_t seed, Link *link, GError **error) {
  ShowProgress("generating the workload at scale %g", scale);
  Workload workload;
  if (!GenerateWorkload(folder, scale, seed, &workload, error))
    return false;
  g_ptr_array_add(workload.inputs, NULL);
  *link = (Link){.name = g_strdup_printf("scale %g", scale),
                 .size = scale,
                 .toolchain = &toolchains[TOOLCHAIN_M68K],
                 .arguments = (GStrv)g_ptr_array_free(workload.inputs, false),
                 .expected_output = g_strdup_printf("%08" PRIx32 "\n", workload.checksum)};
  return true;
}

GStrv LinkCommand(const Link *link, const char *program, const char *options, const char *output) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) words = g_strsplit(options != NULL ? options : "", " ", -1);
  g_strv_builder_add_many(builder, program, "-o", output, NULL);
  g_strv_builder_addv(builder, (const char **)words);
  g_strv_builder_addv(builder, (const char **)link->arguments);
  return g_strv_builder_end(builder);
}

GString *ReadProgram(const char *path, GError **error) {
  return ReadInput(path, MAX_PROGRAM_BYTES, error);
}

char *ChecksumProgram(const char *path, GError **error) {
  g_autoptr(GString) bytes = ReadProgram(path, error);
  if (bytes == NULL)
    return NULL;
  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes->str, bytes->len);
}
