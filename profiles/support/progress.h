// One line on a terminal that says what is going on. Elsewhere it writes nothing.
#ifndef PROFILES_SUPPORT_PROGRESS_H
#define PROFILES_SUPPORT_PROGRESS_H

#include <glib.h>
#include <stdbool.h>

// Whether standard error is a terminal that can redraw a line.
bool CanShowProgress(void);

void ShowProgress(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Call this before printing anything else.
void ClearProgress(void);

#endif
