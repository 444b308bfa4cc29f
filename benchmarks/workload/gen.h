// The generated workload: an m68k program with the shape of the link of 2008.
#ifndef BENCHMARKS_WORKLOAD_GEN_H
#define BENCHMARKS_WORKLOAD_GEN_H

#include <glib.h>
#include <stdint.h>

#define DEFAULT_SEED 2008
#define MIN_SCALE 0.01
#define MAX_SCALE 100

typedef struct {
  GPtrArray *inputs; // paths in link order: the objects, then lib.a
  uint32_t checksum; // what the linked program prints, as 8 hexadecimal digits
} Workload;

// Makes the folder if need be, and replaces an earlier workload in it. It is an error if the folder
// has other objects, which DIRECTORY/*.o would mix in. One scale and seed give the same bytes
// everywhere.
gboolean GenerateWorkload(const char *directory, double scale, uint64_t seed, Workload *workload,
                          GError **error);

#endif
