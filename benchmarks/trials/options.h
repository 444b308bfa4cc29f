// The options that the study and the benchmark share.
#ifndef BENCHMARKS_TRIALS_OPTIONS_H
#define BENCHMARKS_TRIALS_OPTIONS_H

#include <argp.h>
#include <glib.h>

// --runs, --budget and --timeout, as a child parser whose input is a Plan.
extern const struct argp plan_parser;

// The rows of `table` that `names` lists with commas between, in that order; all of them for NULL.
// Each row starts with its name. A name that is unknown or repeated is a usage error.
GArray *ChooseRows(const char *what, const char *names, GArray *table);

#endif
