// The part of a page in which a reader selects a function, in a flame graph, a table or a search,
// and sees all about it: its figures, its callers and callees, and its source.
//
// A page from AppendPage may hold any number, each with an `id` of its own that has no "/". The
// address #ID/FUNCTION selects a function, so any link in the page can.
#ifndef PROFILES_REPORT_EXPLORER_H
#define PROFILES_REPORT_EXPLORER_H

#include "profiles/report/formats.h"

// The id in a page that has only one. Any other id of a single profile is also its title.
#define LONE_EXPLORER "function"

// The view, or the comparison's `top`, limits the tables and the source. Headings are <h3>.
void AppendExplorer(GString *out, const char *id, const View *asked);
void AppendChangeExplorer(GString *out, const char *id, const Comparison *comparison);

#endif
