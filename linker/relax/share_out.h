// Shares a link's sections, or its sites, out among the cores. A small object is one job, and a
// very large one is many.
#ifndef LINKER_RELAX_SHARE_OUT_H
#define LINKER_RELAX_SHARE_OUT_H

#include "linker/relax/sites.h"

// Some of one object's.
typedef struct {
  InputSection *items;
  uint32_t count;
} Sections;

typedef void SectionsJob(void *context, Sections sections);
void ShareOutSections(const Link *link, SectionsJob *job, void *context);

// `sites` are some of the section's.
typedef void SitesJob(const InputSection *section, Sites sites);
void ShareOutSites(const Link *link, SitesJob *job);

#endif
