// The progress line, on standard error.
#include "profiles/support/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "profiles/support/text.h"

#define ERASE_LINE "\r\033[K"

enum { USUAL_COLUMNS = 80 };

bool CanShowProgress(void) {
  return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void ShowProgress(const char *format, ...) {
  if (!CanShowProgress())
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  // A line that wraps cannot be erased.
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  size_t columns = window.ws_col > 0 ? window.ws_col : USUAL_COLUMNS;
  g_autofree char *line = ShortenText(message, columns - 1);
  fprintf(stderr, ERASE_LINE "%s", line);
}

void ClearProgress(void) {
  if (CanShowProgress())
    fputs(ERASE_LINE, stderr);
}
