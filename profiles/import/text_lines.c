// Cuts lines at any kind of line end, and evens out their blanks.
#include "profiles/import/text_lines.h"

#include <stdbool.h>

#define NO_BREAK_SPACE "\xc2\xa0"

static char *EvenOutBlanks(char *line) {
  char *end = line;
  for (const char *at = line; *at != '\0'; at++) {
    bool is_no_break = at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1];
    at += is_no_break;
    if (!is_no_break && !g_ascii_isspace(*at) && (*at != '>' || end > line))
      *end++ = *at;
    else if (end > line && end[-1] != ' ')
      *end++ = ' ';
  }
  *end = '\0';
  return g_strchomp(line);
}

char *ReadTextLine(TextLines *lines) {
  char *line = lines->rest;
  if (*line == '\0')
    return NULL;
  char *end = line + strcspn(line, "\r\n");
  lines->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
  *end = '\0';
  lines->number++;
  lines->indent = *line;
  return EvenOutBlanks(line);
}
