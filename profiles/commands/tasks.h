// The options of compare that say what to run, under hyperfine's names.
#ifndef PROFILES_COMMANDS_TASKS_H
#define PROFILES_COMMANDS_TASKS_H

#include <argp.h>

#include "profiles/run/runner.h"

typedef struct {
  GPtrArray *commands, *names, *setups, *prepares, *files; // as they were given
  GPtrArray *variables, *values;                           // of each -L

  // Once the parser has ended: each command for each value, and its name.
  GArray *tasks;
  GPtrArray *task_names;
} TaskOptions;

// Its input is a TaskOptions, and it takes the operands too. A wrong call exits 2.
extern const struct argp tasks_parser;

#endif
