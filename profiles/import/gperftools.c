// The parser of gperftools' CPU profiles.
#include "profiles/import/gperftools.h"

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Far more than any run takes, and small enough that no sum of them overflows.
#define MAX_STACK_SAMPLES UINT32_MAX

typedef struct {
  const char *bytes;
  size_t size;
  size_t position;
} Reader;

static bool ReadWords(Reader *reader, uint64_t *words, size_t count, GError **error) {
  size_t size = count * sizeof *words;
  if (size > reader->size - reader->position)
    return SetError(error, "the gperftools profile is cut off at byte %zu", reader->size);
  memcpy(words, reader->bytes + reader->position, size);
  reader->position += size;
  return true;
}

static bool ReadHeader(Reader *reader, GError **error) {
  static const uint64_t start[] = {0, 3, 0};
  uint64_t header[5] = {0};
  if (reader->size > MAX_CPU_PROFILE_BYTES)
    return SetError(error, "larger than the limit of %d bytes", MAX_CPU_PROFILE_BYTES);
  if (!ReadWords(reader, header, G_N_ELEMENTS(header), error))
    return false;
  return memcmp(header, start, sizeof start) == 0 ||
         SetError(error, "not a gperftools CPU profile of a 64-bit program");
}

static bool ReadStacks(Reader *reader, CpuProfile *profile, GError **error) {
  while (true) {
    size_t position = reader->position;
    uint64_t samples = 0;
    uint64_t depth = 0;
    uint64_t addresses[MAX_STACK_DEPTH] = {0};
    if (!ReadWords(reader, &samples, 1, error) || !ReadWords(reader, &depth, 1, error))
      return false;
    if (depth == 0 || depth > MAX_STACK_DEPTH)
      return SetError(error, "the stack at byte %zu has the impossible depth %" PRIu64, position,
                      depth);
    if (!ReadWords(reader, addresses, depth, error))
      return false;
    if (samples == 0 && depth == 1 && addresses[0] == 0)
      return true;
    if (samples == 0 || samples > MAX_STACK_SAMPLES)
      return SetError(error, "the stack at byte %zu has the impossible count %" PRIu64, position,
                      samples);

    Stack stack = {samples, profile->addresses->len, (uint32_t)depth};
    g_array_append_val(profile->stacks, stack);
    g_array_append_vals(profile->addresses, addresses, stack.depth);
    profile->samples += samples;
  }
}

// "START-END PERMISSIONS OFFSET DEVICE INODE PATH". The format allows other lines, to be skipped.
static void ReadMapping(const char *line, CpuProfile *profile) {
  Mapping mapping;
  char permissions[5] = "";
  int path_start = 0;
  if (sscanf(line, "%16" SCNx64 "-%16" SCNx64 " %4s %16" SCNx64 " %*s %*s %n", &mapping.start,
             &mapping.end, permissions, &mapping.offset, &path_start) < 4 ||
      path_start == 0 || line[path_start] == '\0' || permissions[2] != 'x')
    return;
  mapping.path = g_strdup(line + path_start);
  g_array_append_val(profile->mappings, mapping);
}

static bool ReadMappings(Reader *reader, CpuProfile *profile, GError **error) {
  while (reader->position < reader->size) {
    const char *start = reader->bytes + reader->position;
    const char *end = memchr(start, '\n', reader->size - reader->position);
    if (!end)
      return SetError(error, "the memory map is cut off at byte %zu", reader->size);
    g_autofree char *line = g_strndup(start, (size_t)(end - start));
    ReadMapping(line, profile);
    reader->position += (size_t)(end - start) + 1;
  }
  return profile->mappings->len > 0 ||
         SetError(error, "the memory map is missing, so the addresses cannot be named");
}

CpuProfile *ParseCpuProfile(const void *bytes, size_t size, GError **error) {
  CpuProfile *profile = g_new(CpuProfile, 1);
  *profile = (CpuProfile){0, NEW_ARRAY(Stack), NEW_ARRAY(uint64_t), NEW_ARRAY(Mapping)};
  Reader reader = {bytes, size, 0};
  if (ReadHeader(&reader, error) && ReadStacks(&reader, profile, error) &&
      ReadMappings(&reader, profile, error))
    return profile;
  FreeCpuProfile(profile);
  return NULL;
}

void FreeCpuProfile(CpuProfile *profile) {
  FOR_EACH (Mapping, mapping, profile->mappings)
    g_free(mapping->path);
  g_array_unref(profile->mappings);
  g_array_unref(profile->addresses);
  g_array_unref(profile->stacks);
  g_free(profile);
}

const Mapping *FindMapping(const CpuProfile *profile, uint64_t address) {
  FOR_EACH (Mapping, mapping, profile->mappings)
    if (mapping->start <= address && address < mapping->end)
      return mapping;
  return NULL;
}
