// Library functions never exit: they return false or NULL and leave the cause in a GError.
#ifndef PROFILES_SUPPORT_ERROR_H
#define PROFILES_SUPPORT_ERROR_H

#include <glib.h>
#include <stdbool.h>

// Sets `*error`, if `error` is not NULL. Always false, for `return SetError(...)`.
bool SetError(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints "PROGRAM: MESSAGE" on stderr. Always 1, for `return ReportError(error)` from a command.
int ReportError(const GError *error);

#endif
