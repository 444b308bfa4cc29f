// The parts of report.html that explain ideas. One for which the study has no data is empty.
#ifndef BENCHMARKS_STUDY_PAGE_STEPS_H
#define BENCHMARKS_STUDY_PAGE_STEPS_H

#include "benchmarks/study/study.h"

const char *IndexesHtml(const Study *study); // the list, the hash table and the tree, to try out
const char *CursorHtml(const Study *study);  // why the quickest lookups do not win the link
const char *RivalsHtml(const Study *study);
const char *StepsHtml(const Study *study);

#endif
