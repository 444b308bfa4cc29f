// Each thread has its own copy of the thread-local variables, so such a variable has no address
// that the linker could know. It has an offset from a pointer that belongs to the thread. `address`
// is where the variable lies in the template from which the copies are made.
#ifndef LINKER_OUTPUT_THREAD_DATA_H
#define LINKER_OUTPUT_THREAD_DATA_H

#include "linker/link.h"

ATPOS_HELPER uint64_t ThreadOffset(const Link *link, uint64_t address) {
  return address - link->thread_data_address - (uint64_t)link->target->thread_pointer_bias;
}

ATPOS_HELPER uint64_t ModuleOffset(const Link *link, uint64_t address) {
  return address - link->thread_data_address - (uint64_t)link->target->module_pointer_bias;
}

#endif
