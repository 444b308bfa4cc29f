// Each thread has its own copy of the thread-local variables, so such a variable has no address
// that the linker could know. It has an offset from a pointer that belongs to the thread. `address`
// is where the variable lies in the template from which the copies are made.
#ifndef LINKER_OUTPUT_THREAD_DATA_H
#define LINKER_OUTPUT_THREAD_DATA_H

#include "linker/input/referent.h"
#include "linker/link.h"

ATPOS_HELPER uint64_t ThreadOffset(const Link *link, uint64_t address) {
  return address - link->thread_data_address - (uint64_t)link->arch->thread_pointer_bias;
}

ATPOS_HELPER uint64_t ModuleOffset(const Link *link, uint64_t address) {
  return address - link->thread_data_address - (uint64_t)link->arch->module_pointer_bias;
}

ATPOS_HELPER bool NeedsThreadData(const RelocType *type) {
  return type->formula == FORMULA_THREAD || type->formula == FORMULA_MODULE ||
         type->slot > SLOT_ADDRESS;
}

// Clears nearly every relocation without a look at its target's section.
ATPOS_HELPER bool MayMixUpThreadData(const RelocType *type, Referent referent) {
  return (referent.kind == STT_TLS) != NeedsThreadData(type) || referent.kind == STT_SECTION;
}

// Ends the link if the relocation asks for the address of a thread-local variable, or for the
// offset of any other. That happens when two objects declare it differently, as with `extern int
// errno`. `home` and `global` are those of its referent.
void CheckThreadLocality(const InputSection *section, Reloc reloc, const InputSection *home,
                         const Global *global);

#endif
