// A library may have several versions of one function, such as a memcpy for each kind of processor,
// and choose among them when the program starts. The symbol of such an indirect function (an ifunc)
// does not mark the function. It marks a resolver: code that returns the address of the best
// version.
//
// A call cannot wait for that answer, because the linker has to write an address into it now. So
// the linker adds three things:
//
//     a stub, in .text        a slot, in .got          a note to the C library, in .rela.iplt
//     jump to the address  -> 0 in the file        <-  "before main, call this resolver,
//     that is in the slot                               and put its answer into that slot"
//
// Every reference to the function then goes to the stub, whether it is a call, a pointer in data or
// a slot of the GOT. So all pointers to the function are equal, and valid from the start.
//
// This file sets the room aside. output/fill_stubs.c writes the bytes once addresses are known.
#include "linker/arrange/indirect.h"

#include "linker/arrange/sections.h"
#include "linker/input/referent.h"
#include "linker/target/emit.h"

// Stubs lie in .text, where calls to them can be relaxed like any others.
static void AddStubSections(Link *link) {
  link->stubs = AddOwnMember(link, (InputSection){.name = ".text.iplt",
                                                  .type = SHT_PROGBITS,
                                                  .flags = SHF_ALLOC | SHF_EXECINSTR,
                                                  .alignment = sizeof(uint32_t)});
  link->stub_relocs = AddOwnSection(link, (InputSection){.name = ".rela.iplt",
                                                         .type = SHT_RELA,
                                                         .flags = SHF_ALLOC,
                                                         .alignment = WordSize(link)});
}

ATPOS_HELPER void AddStubFor(Link *link, const Object *object, uint32_t symbol) {
  if (!link->arch->stub.write)
    Fail("%s: '%s' is an indirect function (ifunc), and %s has none", object->name,
         DescribeSymbol(object, symbol), link->arch->name);
  Referent function = FindDefinition(&link->symbols, object, (Reloc){.symbol = symbol});
  Place resolver = {function.section, function.offset};
  bool is_dropped = function.section && !function.section->output;
  if (is_dropped || FindStub(&link->symbols, resolver))
    return;
  if (!link->stubs)
    AddStubSections(link);
  AddStub(&link->symbols, resolver,
          (Place){link->stubs, Extend(link->stubs, link->arch->stub.size)},
          Extend(link->got, WordSize(link)));
  Extend(link->stub_relocs, SIZE_OF(link, Rela));
}

void AddStubs(Link *link) {
  FOR_EACH (object, link->objects)
    FOR_EACH (symbol, (*object)->stub_requests)
      AddStubFor(link, *object, *symbol);
}
