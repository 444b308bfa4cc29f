// No span ever grows (rule.h). So a form that fits in the input fits for good, and its site need
// not hear of any other's cut:
//
//     distance in the input     0 ........... reach ........... a few times that ...........
//     the site                    shrinks now         must wait                    is pinned
//
// Each site is judged by the input alone, so all cores can do that at the same time.
#include "linker/relax/at_once.h"

#include "linker/relax/rule.h"
#include "linker/relax/share_out.h"

// Returns whether the site could still shrink.
ATPOS_HELPER bool SettleSite(const Architecture *arch, const InputSection *section, Site *site) {
  int64_t distance =
      (int64_t)site->target->origin + site->target_offset - section->origin - site->offset;
  site->form = (uint8_t)SmallestFormThatFits(arch, site, distance);
  if (CanShrink(site) && !CouldEverFit(arch, site->form + 1, distance))
    PinSite(site);
  return CanShrink(site);
}

INNER_LOOP static void SettleSites(const InputSection *section, Sites sites) {
  const Architecture *arch = section->object->arch;
  uint32_t open = 0;
  FOR_EACH (site, sites)
    open += SettleSite(arch, section, site);
  if (open > 0)
    section->relaxation->open_sites += open;
}

void SettleSitesAtOnce(Link *link) {
  ShareOutSites(link, SettleSites);
}
