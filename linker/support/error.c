#include "linker/support/error.h"

#include <atpos/probe.h>
#include <err.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, MOST_ERRORS = 20 };

// A thread that fails keeps this lock, so that no second thread calls exit as well.
static pthread_mutex_t speaking = PTHREAD_MUTEX_INITIALIZER;
static unsigned error_count;
static bool are_warnings_fatal;

#define LOCK_AND_PRINT(format)                                                                     \
  do {                                                                                             \
    ATPOS_COUNT_ERROR();                                                                           \
    pthread_mutex_lock(&speaking);                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vwarnx(format, arguments);                                                                     \
    va_end(arguments);                                                                             \
  } while (0)

void Fail(const char *format, ...) {
  LOCK_AND_PRINT(format);
  exit(EXIT_FAILURE);
}

void FailUsage(const char *format, ...) {
  LOCK_AND_PRINT(format);
  exit(EXIT_USAGE);
}

void Warn(const char *format, ...) {
  LOCK_AND_PRINT(format);
  if (are_warnings_fatal)
    errx(EXIT_FAILURE, "stopping, because of --fatal-warnings");
  pthread_mutex_unlock(&speaking);
}

void MakeWarningsFatal(void) {
  are_warnings_fatal = true;
}

void ReportError(const char *format, ...) {
  LOCK_AND_PRINT(format);
  if (++error_count == MOST_ERRORS)
    errx(EXIT_FAILURE, "stopping after %d errors", MOST_ERRORS);
  pthread_mutex_unlock(&speaking);
}

void StopIfErrors(void) {
  if (error_count > 0)
    exit(EXIT_FAILURE);
}
