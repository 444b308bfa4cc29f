// One line on a terminal that says what is going on. Elsewhere it writes nothing.
#ifndef BENCHMARKS_MEASURE_PROGRESS_H
#define BENCHMARKS_MEASURE_PROGRESS_H

#include <glib.h>

void ShowProgress(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Call this before printing anything else.
void ClearProgress(void);

#endif
