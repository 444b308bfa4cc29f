// A link, pass by pass. Every back end runs this same list and writes the same bytes.
#include "linker/passes.h"

#include "linker/arrange/got.h"
#include "linker/arrange/indirect.h"
#include "linker/arrange/linker_symbols.h"
#include "linker/arrange/notes.h"
#include "linker/arrange/order.h"
#include "linker/arrange/scan.h"
#include "linker/arrange/sections.h"
#include "linker/arrange/unused.h"
#include "linker/arrange/unwind.h"
#include "linker/command/stats.h"
#include "linker/input/load.h"
#include "linker/output/fill_got.h"
#include "linker/output/fill_stubs.h"
#include "linker/output/layout.h"
#include "linker/output/listings.h"
#include "linker/output/symbol_table.h"
#include "linker/output/unwind.h"
#include "linker/output/write.h"
#include "linker/relax/cuts.h"
#include "linker/relax/pending.h"
#include "linker/relax/sites.h"
#include "linker/relax/sweep.h"
#include "linker/support/parallel.h"

static void Relax(Link *link) {
  if (!link->options.relax)
    return;
  if (link->options.schedule == SCHEDULE_SWEEP)
    RelaxBySweeps(link);
  else
    RelaxPendingSites(link);
}

static const struct {
  const char *name;
  void (*run)(Link *link);
} passes[] = {
    {"load inputs", LoadInputs},                  // objects, archive members, global symbols
    {"drop unused sections", DropUnusedSections}, // for --gc-sections
    {"group sections", GroupSections},            // input sections into output sections
    {"add notes", AddNotes},                      // the build id, and the attributes
    {"define symbols", DefineLinkerSymbols},      // _end, __start_X and the like
    {"prune unwind tables", PruneUnwindTables},   // of discarded functions
    {"scan relocations", ScanRelocs},             // checks them; finds what needs a slot or a stub
    {"assign GOT slots", AssignGotSlots},         //
    {"add stubs", AddStubs},                      // for indirect functions
    {"order sections", OrderSections},            // fixes the order of everything
    {"find sites", FindSites},                    // the instructions that might shrink
    {"relax", Relax},                             // chooses each site's form: the case study
    {"record cuts", RecordCuts},                  // and trims padding
    {"lay out", LayOut},                          // addresses
    {"place targets", PlaceTargets},              // of the sites
    {"fill GOT", FillGot},                        //
    {"fill stubs", FillStubs},                    //
    {"index unwind tables", FillUnwindIndex},     //
    {"build symbol table", MeasureSymbolTable},   // its bytes follow with the rest
    {"write map", WriteListings},                 // and the dependency file
    {"write output", WriteOutput},                // the only time that bytes are copied
};

void RunLink(Options options) {
  Link link = {.options = options};
  PrepareHeap();
  StartHelpers(options.threads - 1);
  PassTime times[LENGTH(passes)];
  for (size_t at = 0; at < LENGTH(passes); at++) {
    double start = SecondsNow();
    passes[at].run(&link);
    times[at] = (PassTime){passes[at].name, SecondsNow() - start};
  }
  if (options.stats)
    PrintStats(&link, times, LENGTH(passes));
}
