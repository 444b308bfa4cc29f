// Reads the file that gperftools' CPU profiler writes.
//
// It holds 64-bit words in this machine's byte order: the header 0, 3, 0, period, 0; a record for
// each stack, of samples, depth and that many addresses; and the trailer 0, 1, 0. Then comes the
// text of /proc/self/maps.
#ifndef PROFILES_IMPORT_GPERFTOOLS_H
#define PROFILES_IMPORT_GPERFTOOLS_H

#include <glib.h>
#include <stdint.h>

enum {
  MAX_STACK_DEPTH = 254, // gperftools' own limit
  MAX_CPU_PROFILE_BYTES = 1024 * 1024 * 1024,
};

typedef struct {
  uint64_t samples; // at least 1
  uint32_t first;   // in `addresses`: the interrupted instruction, then each return address
  uint32_t depth;   // at least 1
} Stack;

// Executable memory that came from a file.
typedef struct {
  uint64_t start;
  uint64_t end;
  uint64_t offset;
  char *path;
} Mapping;

typedef struct {
  uint64_t samples;
  GArray *stacks;    // Stack
  GArray *addresses; // uint64_t
  GArray *mappings;  // Mapping
} CpuProfile;

// Takes time and memory linear in `size`. An error says what is wrong, and at which byte.
CpuProfile *ParseCpuProfile(const void *bytes, size_t size, GError **error);
void FreeCpuProfile(CpuProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuProfile, FreeCpuProfile)

// NULL if no file was mapped there. Takes time linear in the mappings.
const Mapping *FindMapping(const CpuProfile *profile, uint64_t address);

#endif
