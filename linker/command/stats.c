#include "linker/command/stats.h"

#include "linker/relax/sites.h"
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

typedef struct {
  uint64_t sections;
  uint64_t relocs;
  uint64_t sites_relaxed;
  uint64_t bytes_cut;
  uint64_t padding_trimmed;
} Counts;

UNTRACED double SecondsNow(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

ATPOS_HELPER void CountSection(Counts *counts, const Target *target, const InputSection *section) {
  counts->sections += section->object != NULL;
  counts->relocs += section->reloc_count;
  if (!section->relaxation)
    return;
  uint64_t cut = 0;
  FOR_EACH (site, section->relaxation->sites) {
    counts->sites_relaxed += site->form != site->input_form;
    cut += BytesSaved(target, site->input_form, site->form);
  }
  counts->bytes_cut += cut;
  counts->padding_trimmed += section->size - section->final_size - cut;
}

void PrintStats(const Link *link, const PassTime *times, size_t count) {
  Counts counts = {0};
  FOR_EACH (output, link->outputs)
    FOR_EACH (member, (*output)->members)
      CountSection(&counts, link->target, *member);

  const struct {
    const char *name;
    uint64_t value;
  } rows[] = {
      {"objects", link->objects.count},
      {"input sections", counts.sections},
      {"relocations", counts.relocs},
      {"sites relaxed", counts.sites_relaxed},
      {"bytes cut", counts.bytes_cut},
      {"padding trimmed", counts.padding_trimmed},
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
