// The pending schedule: look only at what can shrink, and look again only when it may fit.
//
// rule.h explains sites, spans and cuts. The sweep schedule asks the index about every relocation
// in the program, again and again. Nearly all of those questions have an answer that no cut can
// change, or concern an instruction that cannot shrink. This schedule does without them:
//
//   1. A site may shrink only if its bytes are plain: no symbol and no other relocation lies among
//      them. That never changes, so it is checked once (plain.c). A site that fails is pinned,
//      which means that it keeps its form.
//   2. A site whose target is near enough already shrinks at once, and one whose target is too far
//      ever to fit is pinned (at_once.c).
//   3. Only the remaining sites go into the index: no symbols, no other relocations. A first round
//      measures each, and shrinks it if it fits by now.
//   4. A site that is n bytes too far from its target is pending. It is left alone until n bytes
//      have been cut from its span (watch.c).
//
// Step 4 matters most on a chain, in which each cut brings just one more site within reach:
//
//     A: jump ---------------> a                    too far by 2 bytes
//                  B: jump ---------------> b       too far by 2 bytes
//                               C: jump ---> c      fits
//
//     at first      A waits, B waits, C shrinks
//     then          C lay in B's span: B shrinks.   B lay in A's span: A shrinks.
//
// To go through all pending sites for each step of the chain would take n rounds of n measurements.
#include "linker/relax/pending.h"

#include "linker/relax/at_once.h"
#include "linker/relax/cuts.h"
#include "linker/relax/order.h"
#include "linker/relax/plain.h"
#include "linker/relax/rule.h"
#include "linker/relax/segments.h"
#include "linker/relax/watch.h"

typedef struct {
  Link *link;
  Index *index;
  struct {
    Site **items;
    uint32_t count;
  } sites;           // by RelocId
  SectionId section; // the merged section that is being relaxed
  uint32_t bytes_cut;
} Pending;

ATPOS_HELPER uint32_t CountOpenSites(const Segments *segments) {
  uint32_t count = 0;
  FOR_EACH (segment, *segments)
    count += (*segment)->relaxation ? (*segment)->relaxation->open_sites : 0;
  return count;
}

// A site goes into the index at its instruction's start, which no cut of its own moves.
static void InsertSites(Pending *pending, const OutputSection *output) {
  FOR_EACH (member, output->members) {
    if (!(*member)->relaxation || (*member)->relaxation->open_sites == 0)
      continue;
    FOR_EACH (site, (*member)->relaxation->sites) {
      if (!CanShrink(site))
        continue;
      InsertReloc(pending->index, pending->sites.count, LocationNow(*member, site->offset),
                  LocationNow(site->target, site->target_offset));
      pending->sites.items[pending->sites.count++] = site;
    }
  }
}

// Gives the site the smallest form that fits now, and says what it needs for the next one.
UNTRACED static Wait ShrinkSite(void *context, RelocId id) {
  Pending *pending = context;
  const Architecture *arch = pending->link->arch;
  Site *site = pending->sites.items[id];
  Position start = GetRelocPosition(pending->index, id);
  int64_t distance = (int64_t)GetTargetPosition(pending->index, id) - start;
  Form form = SmallestFormThatFits(arch, site, distance);
  if (form != site->form) {
    Cut cut = CutForShrinking(arch, start, site->form, form);
    CutRange(pending->index, pending->section, cut.from, cut.to);
    pending->bytes_cut += cut.to - cut.from;
    distance = DistanceAfterShrinking(arch, site, form, distance);
    site->form = (uint8_t)form;
  }
  if (!CanShrink(site) || !CouldEverFit(arch, form + 1, distance))
    return (Wait){0};
  return (Wait){(int32_t)distance, Shortfall(arch, site, form + 1, distance)};
}

// Fills `waits`, which is zeroed. Returns false if none can be over, because no site has seen as
// many bytes cut since its turn, anywhere, as it waits for.
ATPOS_NAMED static bool RunFirstRound(Pending *pending, RelocId first, uint32_t count,
                                      Wait *waits) {
  uint32_t soonest = UINT32_MAX; // the least bytes_cut at which a site could fit
  uint64_t seed = pending->link->options.visit_seed;
  Order order = seed ? Shuffled(count, seed) : Forwards(count);
  for (uint32_t done = 0; done < count; done++) {
    uint32_t at = TakeNext(&order);
    Wait wait = ShrinkSite(pending, first + at);
    if (wait.shortfall == 0)
      continue;
    waits[at] = wait;
    if (pending->bytes_cut + wait.shortfall < soonest)
      soonest = pending->bytes_cut + wait.shortfall;
  }
  return pending->bytes_cut >= soonest;
}

// An output section, such as the program's .text, is all input sections of one kind in a row. Its
// sites are the `count` from `first` on.
static void RelaxOutputSection(Pending *pending, const OutputSection *output, RelocId first,
                               uint32_t count) {
  SectionId first_segment = output->members.items[0]->id;
  pending->section = first_segment + output->members.count - 1;
  for (SectionId front = pending->section; front-- > first_segment;)
    JoinSections(pending->index, front, pending->section);

  Wait *waits = ARENA_ARRAY(Wait, count);
  pending->link->relax_rounds++;
  if (RunFirstRound(pending, first, count, waits))
    pending->link->relax_rounds +=
        WatchSites((WaitingSites){pending->index, first, count, waits, ShrinkSite, pending});
}

void RelaxPendingSites(Link *link) {
  Segments segments = NumberSegments(link, SHF_EXECINSTR);
  PinSitesThatAreNotPlain(link);
  SettleSitesAtOnce(link);
  link->relax_rounds++;
  uint32_t site_count = CountOpenSites(&segments);
  if (site_count == 0)
    return;
  RecordCutsOfSites(link);

  Pending pending = {.link = link,
                     .index = IndexSegments(&segments, 0, site_count),
                     .sites.items = ARENA_ARRAY(Site *, site_count)};
  // The index wants all of its items before the first question.
  RelocId *first = ARENA_ARRAY(RelocId, link->outputs.count + 1); // by output section
  for (uint32_t at = 0; at < link->outputs.count; at++) {
    if (link->outputs.items[at]->is_indexed)
      InsertSites(&pending, link->outputs.items[at]);
    first[at + 1] = pending.sites.count;
  }
  for (uint32_t at = 0; at < link->outputs.count; at++)
    if (first[at] < first[at + 1])
      RelaxOutputSection(&pending, link->outputs.items[at], first[at], first[at + 1] - first[at]);
}
