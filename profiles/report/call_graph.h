// The graph of who calls whom, for Graphviz. Its times are measured if the profile has stacks; if
// they are gprof's estimates, edges are dashed and figures start with "≈".
#ifndef PROFILES_REPORT_CALL_GRAPH_H
#define PROFILES_REPORT_CALL_GRAPH_H

#include "profiles/analysis/totals.h"

typedef struct {
  const Totals *totals;
  const bool *is_shown;      // by FunctionId; NULL for the functions with the most total time
  const char *const *marked; // names to draw with a heavy double border, ending in NULL; or NULL
  bool is_export;            // other programs read it, so every node is a function
} CallGraph;

// A figure with the graph as inline SVG. A page may hold any number. Fails if `dot` does.
bool AppendCallGraph(GString *out, const CallGraph *graph, GError **error);

#endif
