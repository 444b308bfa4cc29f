#include "linker/command/stats.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

UNTRACED double SecondsNow(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void PrintStats(const Link *link, const PassTime *times, size_t count) {
  uint64_t sections = 0;
  uint64_t relocs = 0;
  FOR_EACH (output, link->outputs) {
    FOR_EACH (member, (*output)->members) {
      sections += (*member)->object != NULL;
      relocs += (*member)->reloc_count;
    }
  }

  const struct {
    const char *name;
    uint64_t value;
  } rows[] = {
      {"objects", link->objects.count},
      {"input sections", sections},
      {"relocations", relocs},
      {"sites relaxed", link->sites_relaxed},
      {"bytes cut", link->bytes_cut},
      {"padding trimmed", link->padding_trimmed},
      {link->options.schedule == SCHEDULE_SWEEP ? "sweeps" : "rounds", link->relax_rounds},
  };
  for (size_t at = 0; at < LENGTH(rows); at++)
    printf("%-20s %10" PRIu64 "\n", rows[at].name, rows[at].value);

  double total = 0;
  putchar('\n');
  for (size_t at = 0; at < count; at++) {
    printf("%-20s %10.3f ms\n", times[at].name, times[at].seconds * 1e3);
    total += times[at].seconds;
  }
  printf("%-20s %10.3f ms\n", "all passes", total * 1e3);
}
