// The function, module and type tables of a view.
#ifndef PROFILES_REPORT_PROFILE_TABLES_H
#define PROFILES_REPORT_PROFILE_TABLES_H

#include "profiles/analysis/view.h"
#include "profiles/report/descriptions.h"
#include "profiles/report/table.h"

typedef enum { FOR_TERMINAL, FOR_PAGE } Medium;

// If the view is by module, a terminal's function and type tables nest under their modules' rows.
Table *NewFunctionTable(const View *view, Medium medium);
Table *NewModuleTable(const View *view, Medium medium);
Table *NewTypeTable(const View *view, Medium medium);

bool KnowsModules(const Totals *totals);

#endif
