// Names, paths and source lines come from other people's files. These keep them plain text.
#ifndef PROFILES_SUPPORT_TEXT_H
#define PROFILES_SUPPORT_TEXT_H

#include <glib.h>

// A copy in valid UTF-8 with a space for each control character: one line that cannot drive a
// terminal.
char *PrintableText(const char *text);

// How many columns printable text takes on a terminal.
size_t TextWidth(const char *text);

// A printable copy of at most `width` columns, with an ellipsis in place of its middle if need be.
char *ShortenText(const char *text, size_t width);

#endif
