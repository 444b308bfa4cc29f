// What the parts of report.html share. Their words and markup are the templates in page/, and the
// code only fills the slots.
#ifndef BENCHMARKS_STUDY_PAGE_H
#define BENCHMARKS_STUDY_PAGE_H

#include "benchmarks/study/present.h"
#include "profiles/report/page.h"

typedef struct {
  const Study *study;
  GPtrArray *pieces; // every string of HTML, to be freed with the page
  GError *error;     // the first that a plot or a graph gave
} Page;

GString *NewPiece(Page *page);

// Frees the table. One without rows gives nothing.
const char *TableHtml(Page *page, Table *table);

// A step's costliest functions; nothing if `totals` is NULL.
const char *LeadersHtml(Page *page, const Totals *totals);

// page_steps.c
const char *StepsHtml(Page *page);
const char *StepLinksHtml(Page *page);

// page_callers.c
const char *CallersHtml(Page *page);

#endif
