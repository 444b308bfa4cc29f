#include "linker/output/fill_stubs.h"

#include "linker/input/stubs.h"
#include "linker/target/emit.h"

void FillStubs(Link *link) {
  if (!link->stubs)
    return;
  uint8_t *code = ARENA_BUFFER(link->stubs->size);
  Emitter relocs = EmitTo(link->arch, ARENA_BUFFER(link->stub_relocs->size));
  link->stubs->bytes = code;
  link->stub_relocs->bytes = relocs.next;
  for (const Stub *stub = link->symbols.stubs; stub; stub = stub->hh.next) {
    uint64_t slot = link->got->address + stub->slot;
    uint64_t start = link->stubs->address + stub->code.offset;
    link->arch->stub.write(code + stub->code.offset, (int64_t)(slot - start));
    EmitWord(&relocs, slot);
    EmitWord(&relocs, link->arch->stub.reloc_type);
    EmitWord(&relocs, FinalAddress(stub->resolver.section, stub->resolver.offset));
  }
}
