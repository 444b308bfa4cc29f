// What a submission is compared with: the workloads of one seed, and what naive makes of them.
//
// naive is built as a submission is, by the same compiler. Each result is worked out when it is
// first needed, and then serves all submissions. An error here is the grader's, and gives no grade.
#ifndef BENCHMARKS_GRADE_BASELINE_H
#define BENCHMARKS_GRADE_BASELINE_H

#include "benchmarks/grade/counts.h"

enum { OUTPUT_TASKS = 4, COST_TASK = OUTPUT_TASKS, GROWTH_TASK, TASK_COUNT };

typedef struct {
  double scale;
  uint32_t seed;
  Link link;
  char *checksum;
  double instructions; // of naive; for COST_TASK only
} Task;

typedef struct {
  Entrant naive;
  Task tasks[TASK_COUNT];
  uint32_t checker_seed;
} Baseline;

// Also shows that the compiler works. Call it once.
bool OpenBaseline(const char *seed, Baseline *baseline, GError **error);

const Task *GetTask(Baseline *baseline, uint32_t number, GError **error);

#endif
