// Flame graphs for a page, with callers above their callees. A page may hold any number.
//
// A profile without stacks or without time gets a paragraph that says why it has no graph.
#ifndef PROFILES_REPORT_FLAME_GRAPH_H
#define PROFILES_REPORT_FLAME_GRAPH_H

#include "profiles/report/roster.h"

// A graph of each side. Those of a comparison are coloured by how each box's self time changed:
// blue and ▼ for less, orange and ▲ for more. What vanished shows only in the first, and what
// appeared only in the second.
void AppendFlameGraphs(GString *out, const Roster *roster);

#endif
