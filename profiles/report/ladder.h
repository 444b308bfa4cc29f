// Several versions of a program, each against the one before and against the first.
#ifndef PROFILES_REPORT_LADDER_H
#define PROFILES_REPORT_LADDER_H

#include "profiles/report/comparison.h"

// These are for ladders of paired runs. Rung 0 is the first command, and rung N is step N's second.
const Totals *TotalsOfRung(Ladder ladder, size_t rung);
double CostOfRung(Ladder ladder, size_t rung);

// Short names for all rungs, no two alike: without the words that all of them share.
GStrv LabelRungs(Ladder ladder);

// Each rung's time, its gains, and the functions that changed most.
Table *NewLadderTable(Ladder ladder);

// The sentences that go below that table: what it shows, and where the result changed.
char *DescribeLadder(Ladder ladder);

#endif
