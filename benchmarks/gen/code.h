// From the plan to m68k code.
#ifndef BENCHMARKS_GEN_CODE_H
#define BENCHMARKS_GEN_CODE_H

#include "benchmarks/gen/assembly.h"
#include "benchmarks/gen/plan.h"

// Unit 0 also has the start-up code.
Assembly *AssembleUnit(const Plan *plan, uint32_t unit);

#endif
