// From the blueprint to m68k code.
#ifndef BENCHMARKS_GEN_CODE_H
#define BENCHMARKS_GEN_CODE_H

#include "benchmarks/gen/assembly.h"
#include "benchmarks/gen/blueprint.h"

// Unit 0 also has the start-up code.
Assembly *AssembleUnit(const Blueprint *blueprint, uint32_t unit);

#endif
