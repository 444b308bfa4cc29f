// Counts the instructions of a command at each size, and then samples it, round after round, until
// the growth is clear or the time is up.
#ifndef PROFILES_GROWTH_EXPERIMENT_H
#define PROFILES_GROWTH_EXPERIMENT_H

#include "profiles/growth/forecast.h"

// In the command and in `prepare`, this stands for the size.
#define SIZE_MARK "{n}"

typedef struct {
  double value;
  char text[G_ASCII_DTOSTR_BUF_SIZE]; // only a number, so a shell can do no harm with it
} Size;

typedef struct {
  const char *const *command; // ends with NULL
  const char *prepare;        // a shell's text that makes one size's input, or NULL
  Size sizes[MOST_SIZES];     // ascending
  size_t size_count;
  Question question;
  double budget_seconds; // no round starts that would end after this, but for the first
} Experiment;

// The caller frees it.
GStrv CommandOfSize(const Experiment *experiment, const Size *size);

// Shows its progress on standard error. The tree of the result has the fact "command".
Series *RunExperiment(const Experiment *experiment, GError **error);

#endif
