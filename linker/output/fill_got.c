#include "linker/output/fill_got.h"

#include "linker/input/referent.h"
#include "linker/output/thread_data.h"
#include "linker/target/emit.h"

// A static program is the only module, and modules are numbered from 1.
enum { THE_MODULE = 1 };

void FillGot(Link *link) {
  uint8_t *bytes = ARENA_BUFFER(link->got->size);
  link->got->bytes = bytes;
  Emitter out = EmitTo(link->arch, bytes);
  FOR_EACH (entry, link->got_entries) {
    Reloc reloc = {.symbol = entry->request.symbol};
    uint64_t address = AddressOf(ResolveReloc(&link->symbols, entry->object, reloc));
    if (entry->request.kind == SLOT_ADDRESS) {
      EmitWord(&out, address);
    } else if (entry->request.kind == SLOT_THREAD_OFFSET) {
      EmitWord(&out, ThreadOffset(link, address));
    } else {
      EmitWord(&out, THE_MODULE);
      EmitWord(&out, entry->request.kind == SLOT_MODULE ? 0 : ModuleOffset(link, address));
    }
  }
}
