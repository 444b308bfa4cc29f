// No span ever grows (rule.h). So a form that fits in the input fits for good, and its site need
// not hear of any other's cut:
//
//     distance in the input     0 ........... reach ........... 4 × reach ...........
//     the site                    shrinks now        must wait             is pinned
//
// Each site is judged by the input alone, so all cores can do that at the same time.
#include "linker/relax/at_once.h"

#include "linker/relax/plain.h"
#include "linker/relax/rule.h"
#include "linker/support/parallel.h"

// Returns whether the site could still shrink.
ATPOS_HELPER bool SettleSite(const Architecture *arch, const InputSection *section, Site *site) {
  int64_t distance =
      (int64_t)site->target->origin + site->target_offset - section->origin - site->offset;
  site->form = (uint8_t)SmallestFormThatFits(arch, site, distance);
  if (CanShrink(site) && !CouldEverFit(arch, site->form + 1, distance))
    PinSite(site);
  return CanShrink(site);
}

INNER_LOOP static void SettleSites(void *context, uint32_t from, uint32_t to) {
  const InputSection *section = context;
  const Architecture *arch = section->object->arch;
  Site *sites = section->relaxation->sites.items;
  uint32_t open = 0;
  for (uint32_t at = from; at < to; at++)
    open += SettleSite(arch, section, &sites[at]);
  if (open > 0)
    section->relaxation->open_sites += open;
}

UNTRACED static void SettleSections(void *context, uint32_t from, uint32_t to) {
  InputSection *sections = context;
  for (InputSection *section = sections + from; section < sections + to; section++)
    if (section->relaxation)
      ParallelForRanges(section->relaxation->sites.count, ENTRIES_PER_RANGE, SettleSites, section);
}

UNTRACED static void SettleObject(void *context, uint32_t number) {
  const Link *link = context;
  Object *object = link->objects.items[number];
  PinSitesThatAreNotPlain(object);
  ParallelForRanges(object->sections.count, SECTIONS_PER_RANGE, SettleSections,
                    object->sections.items);
}

void SettleSitesAtOnce(Link *link) {
  ParallelFor(link->objects.count, SettleObject, link);
}
