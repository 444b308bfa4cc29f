// What every form of the study says. A sentence with nothing to say is empty.
#ifndef BENCHMARKS_STUDY_STATEMENTS_H
#define BENCHMARKS_STUDY_STATEMENTS_H

#include "benchmarks/study/study.h"

// Headlines, with no full stop.
const char *StateTitle(const Study *study);
const char *StateSpeed(const Study *study);

const char *LookupTime(const Step *step);     // only a limit, if few samples fell there
const char *StateLookups(const Study *study); // their times in the featured steps
const char *StateSameBytes(const Study *study);
const char *StateFewRuns(const Study *study);
const char *StateUnclear(const Study *study); // the gains that timing in turn did not show
const char *StateNoise(const Study *study);

// What was linked: "a test program the size of a real one from 2008".
const char *NameLink(const Study *study);

#endif
