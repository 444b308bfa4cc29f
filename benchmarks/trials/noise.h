// Notices a busy machine: a link that has to wait for a core takes more wall time than CPU time.
#ifndef BENCHMARKS_TRIALS_NOISE_H
#define BENCHMARKS_TRIALS_NOISE_H

#include "benchmarks/trials/trial.h"

// A sentence on the waiting in this finished trial, or NULL if there was little.
char *WarnOfWaiting(const Trial *trial);

#endif
