#include "linker/relax/share_out.h"

#include "linker/support/parallel.h"

typedef struct {
  const Link *link;
  SectionsJob *job;
  void *context;
  InputSection *sections; // of one object
} SectionsShare;

UNTRACED static void RunOnSections(void *context, uint32_t from, uint32_t to) {
  const SectionsShare *share = context;
  share->job(share->context, (Sections){share->sections + from, to - from});
}

UNTRACED static void ShareOutObject(void *context, uint32_t number) {
  SectionsShare share = *(SectionsShare *)context;
  const Object *object = share.link->objects.items[number];
  share.sections = object->sections.items;
  ParallelForRanges(object->sections.count, SECTIONS_PER_RANGE, RunOnSections, &share);
}

UNTRACED void ShareOutSections(const Link *link, SectionsJob *job, void *context) {
  ParallelFor(link->objects.count, ShareOutObject, &(SectionsShare){link, job, context, NULL});
}

typedef struct {
  SitesJob *job;
  const InputSection *section;
} SitesShare;

UNTRACED static void RunOnSites(void *context, uint32_t from, uint32_t to) {
  const SitesShare *share = context;
  Site *sites = share->section->relaxation->sites.items;
  share->job(share->section, (Sites){sites + from, to - from});
}

UNTRACED static void ShareOutSitesOf(void *context, Sections sections) {
  SitesShare share = *(SitesShare *)context;
  FOR_EACH (section, sections) {
    share.section = section;
    if (HasSites(section))
      ParallelForRanges(section->relaxation->sites.count, ENTRIES_PER_RANGE, RunOnSites, &share);
  }
}

UNTRACED void ShareOutSites(const Link *link, SitesJob *job) {
  ShareOutSections(link, ShareOutSitesOf, &(SitesShare){.job = job});
}
