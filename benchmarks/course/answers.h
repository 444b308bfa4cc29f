// An answers file: lines of "key: value", as a person types and saves them.
//
// A # starts a comment, = may stand for the colon, and a line that is neither is passed over. Keys
// ignore case, and a space or a hyphen in one counts as an underscore.
#ifndef BENCHMARKS_COURSE_ANSWERS_H
#define BENCHMARKS_COURSE_ANSWERS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *key;
  char *value; // never empty
  unsigned line;
} Answer;

// An array of Answer, or NULL if the bytes are not text.
GArray *ParseAnswers(const GString *bytes, GError **error);

// Takes the JSON objects out of `bytes`: a tool's output, which the student has added as evidence.
// Returns their texts.
GPtrArray *TakeExhibits(GString *bytes);

// NULL if there is none, or if there are two that differ.
const Answer *FindAnswer(const GArray *answers, const char *key, GError **error);

// Reads "366,848", "90,3 %", "10.3x" and the like. `units` has the spellings of the one unit that
// may follow, with | between them. Only a whole number may have its digits in groups.
bool ReadNumber(const Answer *answer, bool is_whole, const char *units, double *number,
                GError **error);

// Whether the answer is that name or word, in any case and with or without "()".
bool IsWord(const Answer *answer, const char *word);

#endif
