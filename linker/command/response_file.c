// The syntax is gcc's: white space separates words, single or double quotes keep it inside a word,
// and a backslash makes the next character an ordinary one.
#include "linker/command/response_file.h"

#include "linker/support/bytes.h"
#include "linker/support/link_limits.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

typedef struct {
  Strings words;
  unsigned files_read;
} Expansion;

static void AddWord(Expansion *expansion, const char *word, unsigned depth);

static char *ReadText(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file)
    Fail("cannot open response file %s: %s", path, strerror(errno));
  char *text = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&text, &capacity, '\0', file);
  if (ferror(file))
    Fail("cannot read response file %s: %s", path, strerror(errno));
  if (length > 0 && text[length - 1] == '\0')
    Fail("%s: a response file is text, but this has NUL bytes; save it as UTF-8", path);
  fclose(file);
  if (length > 0)
    return text;
  free(text);
  return Format("%s", "");
}

// Unquotes the word at `text` in place, and returns what follows it.
static char *TakeWord(char *text, const char *path) {
  char *end = text;
  char quote = '\0';
  for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
    if (*text == '\\' && text[1])
      *end++ = *++text;
    else if (*text == quote)
      quote = '\0';
    else if (!quote && (*text == '"' || *text == '\''))
      quote = *text;
    else
      *end++ = *text;
  }
  if (quote)
    Fail("%s: a %c quote is not closed; write \\%c for the character itself", path, quote, quote);
  char *rest = *text ? text + 1 : text;
  *end = '\0';
  return rest;
}

static void AddFile(Expansion *expansion, const char *path, unsigned depth) {
  if (depth > MOST_RESPONSE_FILE_NESTING)
    Fail("%s: response files are nested more than %d deep; does one name itself?", path,
         MOST_RESPONSE_FILE_NESTING);
  if (++expansion->files_read > MOST_RESPONSE_FILES)
    Fail("%s: more than %d response files", path, MOST_RESPONSE_FILES);
  char *text = ReadText(path);
  if (StartsWith(text, byte_order_mark))
    text += strlen(byte_order_mark);
  while (*(text += strspn(text, " \t\r\n\v\f"))) {
    char *word = text;
    text = TakeWord(word, path);
    AddWord(expansion, word, depth);
  }
}

UNTRACED static void AddWord(Expansion *expansion, const char *word, unsigned depth) {
  if (word[0] == '@')
    AddFile(expansion, word + 1, depth + 1);
  else
    PUSH(expansion->words, word);
}

Strings ExpandResponseFiles(int argc, char **argv) {
  Expansion expansion = {0};
  for (int at = 1; at < argc; at++)
    AddWord(&expansion, argv[at], 0);
  return expansion.words;
}
