// Messages. Each is one line on stderr, behind the program's name. Any thread may call these.
#ifndef LINKER_SUPPORT_ERROR_H
#define LINKER_SUPPORT_ERROR_H

#include <stdnoreturn.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

// Ends the link with exit status 1.
noreturn void Fail(const char *format, ...) PRINTF_LIKE;

// Ends the link with exit status 2: the command line is wrong.
noreturn void FailUsage(const char *format, ...) PRINTF_LIKE;

// Is printed, and the link goes on; unless MakeWarningsFatal was called, and then it is as Fail.
void Warn(const char *format, ...) PRINTF_LIKE;
void MakeWarningsFatal(void);

// An error of which there may be more, all worth seeing. StopIfErrors then ends the link.
void ReportError(const char *format, ...) PRINTF_LIKE;
void StopIfErrors(void);

#endif
