// From the blueprint to m68k code.
#ifndef BENCHMARKS_WORKLOAD_CODE_H
#define BENCHMARKS_WORKLOAD_CODE_H

#include "benchmarks/workload/assembly.h"
#include "benchmarks/workload/blueprint.h"

// Unit 0 also has the start-up code.
Assembly *AssembleUnit(const Blueprint *blueprint, uint32_t unit);

#endif
