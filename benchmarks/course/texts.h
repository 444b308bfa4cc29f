// Small helpers for the text that students and instructors write.
#ifndef BENCHMARKS_COURSE_TEXTS_H
#define BENCHMARKS_COURSE_TEXTS_H

#include <glib.h>
#include <stdbool.h>

// How many bytes a byte order mark takes at the start.
size_t MarkBytes(const GString *bytes);

// Whether `word` is that login in any case or, of an email address, the part before the @.
bool IsLoginOf(const char *word, const char *login);

// As valid UTF-8, without a byte order mark. The caller frees this, and the next three.
char *DecodeText(const GString *bytes);

// The first lines of a program's output, each behind a newline.
char *QuoteLines(const char *text);

// What the pattern's first group takes at its first match in these bytes, or NULL.
char *Capture(const char *pattern, const char *text);

// What follows "Diagnosis:" in the comments of C source, as far as an empty line or their end.
char *FindDiagnosis(const char *source);

// For sorting pointers to strings, or structures that start with one.
int CompareStrings(const void *left, const void *right);

#endif
