// report.html: the study as one page that works offline.
#ifndef BENCHMARKS_STUDY_PAGE_H
#define BENCHMARKS_STUDY_PAGE_H

#include "benchmarks/study/study.h"

GString *WritePage(const Study *study);

#endif
