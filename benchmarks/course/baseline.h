// What a submission is compared with: the workloads of one seed, and what naive makes of them.
//
// naive is built as a submission is, by the same compiler. Each result is worked out when it is
// first needed, and then serves all submissions. An error here is the grader's, and gives no grade.
#ifndef BENCHMARKS_COURSE_BASELINE_H
#define BENCHMARKS_COURSE_BASELINE_H

#include "benchmarks/course/counts.h"

#define SWEEP_OPTION "--schedule=sweep"

// The time that a back end of the kit's own may take.
enum { TRUSTED_SECONDS = 600 };

enum { OUTPUT_TASKS = 4, COST_TASK = OUTPUT_TASKS, GROWTH_TASK, MYSTERY_TASK, TASK_COUNT };

typedef struct {
  double scale;
  uint32_t seed;
  Link link;
  char *checksum;
  double instructions; // of naive; for COST_TASK only
} Task;

// All zeros at first.
typedef struct {
  Entrant naive;
  char *seed;
  Task tasks[TASK_COUNT];
  uint32_t checker_seed;
} Baseline;

// The first call also shows that the compiler works.
bool SeedBaseline(Baseline *baseline, const char *seed, GError **error);

const Task *GetTask(Baseline *baseline, uint32_t number, GError **error);

#endif
