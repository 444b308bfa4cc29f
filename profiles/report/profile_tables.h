// The function, module and type tables of a view, and the words that go with them.
#ifndef PROFILES_REPORT_PROFILE_TABLES_H
#define PROFILES_REPORT_PROFILE_TABLES_H

#include "profiles/analysis/view.h"
#include "profiles/report/table.h"

typedef enum { FOR_TERMINAL, FOR_PAGE } Medium;

// If the view is by module, a terminal's function and type tables nest under their modules' rows.
Table *NewFunctionTable(const View *view, Medium medium);
Table *NewModuleTable(const View *view, Medium medium);
Table *NewTypeTable(const View *view, Medium medium);

// The three as sortable HTML tables under <h3> headings, without those that have nothing to show.
void AppendHtmlTables(GString *out, const View *view, const Palette *palette);

bool KnowsModules(const Totals *totals);

// Sentences. The caller frees them.
char *DescribeRun(const Profile *profile);        // its mode, length and bases
char *DescribeHotFunctions(const Totals *totals); // a clause; NULL if there is no time
char *DescribeHookCost(const View *view);         // or NULL if no row is mostly hook cost

#endif
