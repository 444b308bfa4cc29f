// Reads one file of counts, as cachegrind and callgrind write it.
#ifndef PROFILES_RECORD_COUNT_FILE_H
#define PROFILES_RECORD_COUNT_FILE_H

#include "profiles/record/counter.h"

Counts *NewCounts(void);

// Takes the text apart. False if it is not whole.
bool AddCountFile(Counts *counts, char *text);

#endif
