// Random scripts that keep to the contract.
#ifndef BENCHMARKS_COURSE_CHECKER_INVENT_H
#define BENCHMARKS_COURSE_CHECKER_INVENT_H

#include "benchmarks/course/checker/script.h"

// Script number `round` of a seed's series. Rounds go from tiny scripts to large ones, and start
// again after ROUNDS_IN_CYCLE.
enum { ROUNDS_IN_CYCLE = 400 };
void InventScript(uint64_t seed, uint32_t round, Script *script);

#endif
