// The lines of a text that may have been pasted, mailed or saved on another system.
#ifndef PROFILES_IMPORT_TEXT_LINES_H
#define PROFILES_IMPORT_TEXT_LINES_H

#include <glib.h>

#define DIGITS "0123456789"

// A longer number is no profiler's, and would overflow.
enum { MAX_DIGITS = 18 };

typedef struct {
  char *rest;    // set this to the text, which is cut up in place
  size_t number; // of the last line read, from 1
  char indent;   // the first byte of that line as it was written, which may be a tab
} TextLines;

// The next line, or NULL at the end. It has single spaces between its words and none round them,
// and has lost the marks of a quoted mail.
char *ReadTextLine(TextLines *lines);

#endif
