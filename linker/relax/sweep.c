// The sweep schedule, which is that of 2008: look at everything, and then look again.
//
// rule.h explains sites and cuts. Every site holds a relocation, the blank for its target's
// address. A sweep visits all the relocations of a section in turn, and shrinks each instruction
// that fits (fix_code.c). Every symbol and relocation is in the index.
//
// Input sections come from the files that are read. All those of one kind, such as code, make one
// output section. They are merged from last to first. Each is swept just before it is put in front
// of the rest, and keeps its identity there as a segment:
//
//     a  b  c  d          sweep c, and join it to d
//     a  b [c  d]         sweep b, which is about to be joined: its jumps into [c d] are measurable
//     a [b  c  d]
//    [a  b  c  d]         a jump from d back to b needs a sweep of the whole
//
// Those sweeps of one input section each are cheap. What takes the time is seven sweeps of the
// whole program. Merging goes in phases, and a phase sweeps the section that it starts from and the
// one that it ends with, whether or not anything has changed. (Start-up code is the few sections
// that must come first, and the layout is where the linker of 2008 gave out addresses.)
//
//     phase                                  whole sweeps   needed?
//     merge the ordinary code                1              it does most of the cutting
//     merge the start-up code                none
//     put the start-up code in front         2, 3           only because 2008 had them
//     merge what is left, which is nothing   4, 5           only because 2008 had them
//     after the layout                       6, 7           only because 2008 had them
//     until a sweep cuts nothing             as it takes    yes, though 2008 did without
//
// The last row alone would give the same output. Sweeps 2 to 7 are kept so that the functions are
// called as often as in the profile of 2008, and every back end has to make them.
//
// gprof, the profiler of 2008, blames the cheap sweeps. FixCodePreMerge is one sweep of either
// kind. gprof counts hundreds of calls of it from MergeSections and a few from FixCode, and shares
// out its time in that proportion.
//
// A sweep follows a chain of cuts (see pending.c) only in its own direction. A chain that keeps
// changing direction takes a sweep for each step, which is quadratic with any index.
#include "linker/relax/sweep.h"

#include "linker/arrange/sections.h"
#include "linker/input/referent.h"
#include "linker/relax/fix_code.h"

enum { SWEEPS_AFTER_LAYOUT = 2 };

// Sections that have not been merged with each other yet, in order.
typedef struct {
  MergedSection *items;
  uint32_t count;
} Neighbours;

ATPOS_HELPER Location LocationOf(const InputSection *section, uint64_t offset) {
  if (!IsIndexed(section) || offset > section->size)
    return (Location){NO_ID, 0};
  return (Location){section->id, (Position)offset};
}

static void InsertSymbols(Sweep *sweep) {
  SymbolId id = 0;
  FOR_EACH (object, sweep->link->objects)
    for (uint32_t number = 1; number < (*object)->symbol_count; number++) { // 0 is ELF's "none"
      ElfSymbol symbol = SymbolAt(*object, number);
      Location place = LocationOf(SectionOfSymbol(*object, number, symbol), symbol.value);
      if (place.section != NO_ID)
        InsertSymbol(sweep->index, id++, place, NameOfSymbol(*object, symbol));
    }
}

ATPOS_HELPER void InsertRelocsOfSection(Sweep *sweep, const InputSection *section) {
  Site **sites = ARENA_ARRAY(Site *, section->relaxation ? section->reloc_count : 0);
  if (section->relaxation)
    FOR_EACH (site, section->relaxation->sites)
      sites[site->reloc] = site;

  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    const RelocType *type = &sweep->link->arch->reloc_types[reloc.type];
    if (type->formula == FORMULA_MARKER) // a hint to the linker, which fills no blank
      continue;
    Referent referent = ResolveReloc(&sweep->link->symbols, section->object, reloc);
    Location target = LocationOf(referent.section, referent.offset);
    InsertReloc(sweep->index, sweep->relocs.count, LocationOf(section, reloc.offset), target);
    Site *site = section->relaxation ? sites[number] : NULL;
    sweep->relocs.items[sweep->relocs.count++] = (RelocRecord){site, target.section, type->size};
  }
}

static void InsertRelocs(Sweep *sweep) {
  sweep->first_reloc = ARENA_ARRAY(RelocId, sweep->segments.count + 1);
  for (SectionId id = 0; id < sweep->segments.count; id++) {
    InsertRelocsOfSection(sweep, sweep->segments.items[id]);
    sweep->first_reloc[id + 1] = sweep->relocs.count;
  }
}

static Sweep IndexEverything(Link *link) {
  Sweep sweep = {.link = link, .segments = NumberSegments(link, 0)};
  uint64_t symbols = 0;
  uint64_t relocs = 0;
  FOR_EACH (object, link->objects)
    symbols += (*object)->symbol_count;
  FOR_EACH (segment, sweep.segments)
    relocs += (*segment)->reloc_count;
  if (symbols > INT32_MAX || relocs > INT32_MAX)
    Fail("the input has more than %d symbols or relocations", INT32_MAX);
  sweep.relocs.items = ARENA_ARRAY(RelocRecord, relocs);
  sweep.index = IndexSegments(&sweep.segments, (uint32_t)symbols, (uint32_t)relocs);
  InsertSymbols(&sweep);
  InsertRelocs(&sweep);
  return sweep;
}

// Puts `front` before `back`. What is merged already has been swept, and is not swept here again.
ATPOS_NAMED static void MergeSections(Sweep *sweep, MergedSection *front, MergedSection *back) {
  if (front->first == front->id && IsCode(sweep->segments.items[front->id]))
    FixCodePreMerge(sweep, front, back);
  JoinSections(sweep->index, front->id, back->id);
  back->size += front->size + GapInFront(&sweep->segments, back->first);
  back->first = front->first;
}

// One phase. It returns the one section that is left, or none.
ATPOS_NAMED static Neighbours MergeAllSections(Sweep *sweep, Neighbours sections) {
  if (sections.count == 0)
    return sections;
  MergedSection *merged = &sections.items[sections.count - 1];
  FixCode(sweep, merged);
  for (uint32_t at = sections.count - 1; at-- > 0;)
    MergeSections(sweep, &sections.items[at], merged);
  FixCode(sweep, merged);
  return (Neighbours){merged, 1};
}

static MergedSection MergeOutputSection(Sweep *sweep, const OutputSection *output) {
  Neighbours all = {ARENA_ARRAY(MergedSection, output->members.count), 0};
  uint32_t startup_count = 0;
  FOR_EACH (member, output->members) {
    all.items[all.count++] =
        (MergedSection){(*member)->id, (*member)->id, (Position)(*member)->size};
    startup_count += (*member)->priority < ORDINARY_PRIORITY;
  }
  Neighbours ordinary =
      MergeAllSections(sweep, (Neighbours){all.items + startup_count, all.count - startup_count});
  Neighbours startup = MergeAllSections(sweep, (Neighbours){all.items, startup_count});

  Neighbours both = {all.items, 0};
  if (startup.count > 0)
    both.items[both.count++] = startup.items[0];
  if (ordinary.count > 0)
    both.items[both.count++] = ordinary.items[0];
  Neighbours left = MergeAllSections(sweep, both);
  return MergeAllSections(sweep, left).items[0];
}

void RelaxBySweeps(Link *link) {
  Sweep sweep = IndexEverything(link);
  FOR_EACH (output, link->outputs) {
    if (!(*output)->is_indexed)
      continue;
    MergedSection section = MergeOutputSection(&sweep, *output);
    for (int done = 0; done < SWEEPS_AFTER_LAYOUT; done++) {
      sweep.changed = false;
      FixCode(&sweep, &section);
    }
    // In 2008 it ended here. A cut may bring a site within reach that the sweep has just passed, so
    // further sweeps take turns in direction.
    while (sweep.changed) {
      sweep.changed = false;
      sweep.backwards = !sweep.backwards;
      FixCode(&sweep, &section);
    }
    sweep.backwards = false;
  }
}
