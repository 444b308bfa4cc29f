#include "linker/relax/cuts.h"

#include "linker/input/referent.h"
#include "linker/relax/rule.h"
#include "linker/relax/share_out.h"

// The walk over a section's sites and paddings, from left to right.
typedef struct {
  InputSection *section;
  uint32_t done;    // the end of the last one
  uint32_t removed; // so far
} Walk;

// What was done to some sections, for --stats.
typedef struct {
  uint64_t sites_relaxed;
  uint64_t bytes_cut; // from sites
  uint64_t bytes_removed;
} Tally;

ATPOS_HELPER void RemoveBytes(Walk *walk, uint32_t start, uint32_t end, Cut cut) {
  if (start < walk->done)
    Fail("%s: damaged object: alignment padding overlaps an instruction or other padding",
         DescribePlace(walk->section, start));
  MarkCut(walk->section->cuts, cut.from, cut.to);
  walk->removed += cut.to - cut.from;
  walk->done = end;
}

ATPOS_HELPER void TrimPadding(Walk *walk, const Padding *padding) {
  uint32_t start = padding->offset - walk->removed;
  uint32_t needed = (uint32_t)AlignUp(start, padding->alignment) - start;
  if (needed > padding->size)
    Fail("%s: aligning to %u takes %u bytes of padding, but the object has only %u",
         DescribePlace(walk->section, padding->offset), padding->alignment, needed, padding->size);
  uint32_t end = padding->offset + padding->size;
  RemoveBytes(walk, padding->offset, end, (Cut){padding->offset + needed, end});
}

ATPOS_HELPER void RecordCutsOfSection(const Architecture *arch, InputSection *section,
                                      bool trims_padding, Tally *tally) {
  const Relaxation *relaxation = section->relaxation;
  Walk walk = {.section = section};
  uint32_t padding = trims_padding ? 0 : relaxation->paddings.count;
  StartCuts(section);
  FOR_EACH (site, relaxation->sites) {
    if (site->form == site->input_form)
      continue;
    while (padding < relaxation->paddings.count &&
           relaxation->paddings.items[padding].offset <= site->offset)
      TrimPadding(&walk, &relaxation->paddings.items[padding++]);
    RemoveBytes(&walk, site->offset, EndOfSite(arch, site),
                CutForShrinking(arch, site->offset, site->input_form, site->form));
    tally->sites_relaxed++;
    tally->bytes_cut += BytesSaved(arch, site->input_form, site->form);
  }
  while (padding < relaxation->paddings.count)
    TrimPadding(&walk, &relaxation->paddings.items[padding++]);
  FinishCuts(section);
  tally->bytes_removed += walk.removed;
}

ATPOS_HELPER Tally RecordCutsOfSections(const Link *link, Sections sections, bool trims_padding) {
  Tally tally = {0};
  FOR_EACH (section, sections)
    if (section->relaxation)
      RecordCutsOfSection(link->arch, section, trims_padding, &tally);
  return tally;
}

INNER_LOOP static void RecordCutsSoFar(void *link, Sections sections) {
  RecordCutsOfSections(link, sections, false);
}

INNER_LOOP static void RecordFinalCuts(void *context, Sections sections) {
  Link *link = context;
  Tally tally = RecordCutsOfSections(link, sections, true);
  link->sites_relaxed += tally.sites_relaxed;
  link->bytes_cut += tally.bytes_cut;
  link->padding_trimmed += tally.bytes_removed - tally.bytes_cut;
}

void RecordCutsOfSites(Link *link) {
  ShareOutSections(link, RecordCutsSoFar, link);
}

void RecordCuts(Link *link) {
  ShareOutSections(link, RecordFinalCuts, link);
}

// In so short a loop, the processor waits for many targets at once.
INNER_LOOP static void PlaceTargetsOfSites(const InputSection *section, Sites sites) {
  (void)section;
  FOR_EACH (site, sites)
    site->target_address = FinalAddress(site->target, site->target_offset);
}

void PlaceTargets(Link *link) {
  ShareOutSites(link, PlaceTargetsOfSites);
}

// The first offset in [offset, end) whose byte is cut, or is not; or else `end`.
ATPOS_HELPER uint64_t FindByte(const CutBlock *cuts, uint64_t offset, uint64_t end, bool is_cut) {
  for (; offset < end; offset = AlignUp(offset + 1, BLOCK_BYTES)) {
    uint64_t cut = cuts[offset / BLOCK_BYTES].cut;
    uint64_t wanted = (is_cut ? cut : ~cut) >> (offset % BLOCK_BYTES);
    if (wanted) {
      offset += (uint64_t)__builtin_ctzll(wanted);
      break;
    }
  }
  return offset < end ? offset : end;
}

// Copies what remains of the bytes [start, end), and returns where the next ones go.
ATPOS_HELPER uint8_t *CopyUncut(const InputSection *section, uint64_t start, uint64_t end,
                                uint8_t *to) {
  while (start < end) {
    uint64_t cut = FindByte(section->cuts, start, end, true);
    to = mempcpy(to, section->bytes + start, cut - start);
    start = FindByte(section->cuts, cut, end, false);
  }
  return to;
}

ATPOS_HELPER void CopyRelaxedCode(const Architecture *arch, const InputSection *section,
                                  uint8_t *to) {
  uint8_t *next = to;
  uint32_t done = 0;
  FOR_EACH (site, section->relaxation->sites) {
    if (site->form == site->input_form)
      continue;
    next = CopyUncut(section, done, site->offset, next);
    uint64_t base = section->address + (uint64_t)(next - to) + arch->displacement_base;
    arch->encode(next, section->bytes + site->offset, site->form,
                 (int64_t)(site->target_address - base));
    next += arch->forms[site->form].size;
    done = EndOfSite(arch, site);
  }
  CopyUncut(section, done, section->size, next);
  // Trimming may have split a nop.
  FOR_EACH (padding, section->relaxation->paddings) {
    uint64_t start = FinalOffset(section, padding->offset);
    arch->fill_with_nops(to + start, FinalOffset(section, padding->offset + padding->size) - start);
  }
}

INNER_LOOP void CopyRemainingBytes(const Link *link, const InputSection *section, uint8_t *to) {
  if (section->relaxation)
    CopyRelaxedCode(link->arch, section, to);
  else if (section->cuts)
    CopyUncut(section, 0, section->size, to);
  else
    memcpy(to, section->bytes, section->size);
}
