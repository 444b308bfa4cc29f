// Making and printing errors.
#include "profiles/support/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "profiles/support/text.h"

bool SetError(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  GQuark domain = g_quark_from_static_string("atpos");
  g_propagate_error(error, g_error_new_valist(domain, 0, format, arguments));
  va_end(arguments);
  return false;
}

int ReportError(const GError *error) {
  g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
  fprintf(stderr, "%s: ", program_invocation_name);
  for (char **line = lines; *line != NULL; line++) {
    g_autofree char *printable = PrintableText(*line);
    fprintf(stderr, "%s\n", printable);
  }
  return EXIT_FAILURE;
}
