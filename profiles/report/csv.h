// Cells of a CSV file (RFC 4180). Each function puts a comma first, unless it starts a line.
#ifndef PROFILES_REPORT_CSV_H
#define PROFILES_REPORT_CSV_H

#include <glib.h>
#include <stdint.h>

// Text that a spreadsheet would run as a formula gets an apostrophe in front. NULL is empty.
void AppendCsvText(GString *out, const char *text);

// An unknown figure is an empty cell.
void AppendCsvCount(GString *out, uint64_t count);
void AppendCsvNumber(GString *out, double number);

#endif
