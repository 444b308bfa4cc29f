// The report for scripts. Rows are in the report's order, and an unknown figure is null.
#include "profiles/support/json.h"

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/report/comparison.h"
#include "profiles/support/arrays.h"

static json_t *TimeRow(const Profile *profile, const Row *row) {
  // clang-format off
  return json_pack("{so so so so so so so so so so so so so}",
                   "name", JsonText(row->symbol),
                   "module", JsonText(row->module),
                   "calls", JsonCount(row->calls),
                   "self_seconds", JsonNumber(row->self_seconds),
                   "total_seconds", JsonNumber(row->total_seconds),
                   "share", JsonNumber(ShareOf(profile, row->self_seconds)),
                   "system_seconds", JsonNumber(row->system_seconds),
                   "blocked_seconds", JsonNumber(row->blocked_seconds),
                   "waiting_seconds", JsonNumber(row->waiting_seconds),
                   "errors", JsonCount(row->errors),
                   "collisions", JsonCount(row->collisions),
                   "allocations", JsonCount(row->allocations),
                   "bytes", JsonCount(row->bytes));
  // clang-format on
}

static json_t *FunctionRow(const Profile *profile, const Row *function) {
  json_t *row = TimeRow(profile, function);
  // clang-format off
  json_object_update_new(row, json_pack("{so so so sb sb}",
      "demangled_name", JsonText(function->name),
      "self_seconds_per_call", JsonNumber(TimeACall(function->self_seconds, function->calls)),
      "total_seconds_per_call", JsonNumber(TimeACall(function->total_seconds, function->calls)),
      "hot", function->is_hot,
      "mostly_hook_cost", IsMostlyHookCost(function)));
  // clang-format on
  return row;
}

static json_t *FunctionRows(const View *view) {
  json_t *rows = json_array();
  FOR_EACH (Row, function, view->functions)
    json_array_append_new(rows, FunctionRow(view->totals->profile, function));
  return rows;
}

static json_t *ModuleRows(const View *view) {
  json_t *rows = json_array();
  FOR_EACH (Row, module, view->modules) {
    json_t *row = TimeRow(view->totals->profile, module);
    json_object_del(row, "module");
    json_array_append_new(rows, row);
  }
  return rows;
}

static json_t *TypeRows(const View *view) {
  json_t *rows = json_array();
  FOR_EACH (Row, type, view->types)
    json_array_append_new(rows,
                          json_pack("{so so so so}", "name", JsonText(type->name), "module",
                                    JsonText(type->module), "allocations",
                                    JsonCount(type->allocations), "bytes", JsonCount(type->bytes)));
  return rows;
}

static json_t *EdgeRows(const View *view) {
  const Profile *profile = view->totals->profile;
  g_autofree bool *is_shown = ListShownFunctions(view);
  g_autoptr(GArray) edges = ListEdges(profile);
  json_t *rows = json_array();
  FOR_EACH (Edge, edge, edges) {
    const Function *caller = FunctionAt(profile, edge->caller);
    const Function *callee = FunctionAt(profile, edge->callee);
    if (is_shown[edge->caller] || is_shown[edge->callee])
      json_array_append_new(
          rows, json_pack("{so so so so so so so so}", "caller", JsonText(caller->symbol),
                          "demangled_caller", JsonText(caller->name), "caller_module",
                          JsonText(caller->module), "callee", JsonText(callee->symbol),
                          "demangled_callee", JsonText(callee->name), "callee_module",
                          JsonText(callee->module), "calls", JsonCount(edge->calls), "seconds",
                          JsonNumber(edge->seconds)));
  }
  return rows;
}

static json_t *JsonRun(const Profile *profile) {
  // clang-format off
  return json_pack("{so so so so so so so so so so so so so so so}",
                   "total_seconds", JsonNumber(profile->total_seconds),
                   "mode", JsonText(profile->mode),
                   "unit", JsonText(profile->unit),
                   "self_basis", JsonText(BasisName(profile->self_basis)),
                   "total_basis", JsonText(BasisName(profile->total_basis)),
                   "cpu_seconds", JsonNumber(profile->cpu_seconds),
                   "system_seconds", JsonNumber(profile->system_seconds),
                   "page_faults", JsonCount(profile->page_faults),
                   "wall_seconds", JsonNumber(profile->wall_seconds),
                   "asleep_seconds", JsonNumber(profile->asleep_seconds),
                   "samples", JsonCount(profile->samples),
                   "runs", JsonCount(CountRuns(profile)),
                   "is_distorted", json_boolean(profile->is_distorted),
                   "facts", JsonFacts(profile->facts),
                   "warnings", JsonTexts(profile->warnings));
  // clang-format on
}

bool AppendJsonReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  json_t *root = JsonRun(report->view->totals->profile);
  json_object_set_new(root, "functions", FunctionRows(report->view));
  json_object_set_new(root, "modules", ModuleRows(report->view));
  json_object_set_new(root, "types", TypeRows(report->view));
  json_object_set_new(
      root, "omitted_functions",
      JsonCount(report->view->totals->functions->len - report->view->functions->len));
  if (report->with_calls)
    json_object_set_new(root, "edges", EdgeRows(report->view));
  AppendJsonFile(out, root);
  return true;
}

static json_t *JsonSide(const Totals *totals, const Row *function) {
  return function != NULL ? FunctionRow(totals->profile, function) : json_null();
}

static json_t *JsonDetected(bool is_tested, bool is_detected) {
  return is_tested ? json_boolean(is_detected) : json_null();
}

static json_t *ChangeRow(const Comparison *comparison, const Change *change) {
  // clang-format off
  return json_pack("{so so so ss so so so so}",
                   "name", JsonText(change->symbol),
                   "demangled_name", JsonText(change->name),
                   "module", JsonText(change->module),
                   "status", ChangeStatus(change),
                   "change_seconds", JsonNumber(change->seconds),
                   "change_detected", JsonDetected(change->difference != DIFFERENCE_UNTESTED,
                                                   change->difference == DIFFERENCE_DETECTED),
                   "before", JsonSide(comparison->before, change->before),
                   "after", JsonSide(comparison->after, change->after));
  // clang-format on
}

static void AddMethod(json_t *root, const Pairing *pairing, Agreement agreement) {
  json_object_set_new(root, "method", JsonText(method_names[pairing->method]));
  json_object_set_new(root, "rounds", JsonCount(pairing->rounds));
  json_object_set_new(root, "same_output",
                      JsonDetected(agreement != AGREEMENT_NOTHING, agreement == AGREEMENT_SAME));
  json_object_set_new(root, "note", JsonText(pairing->note));
}

static void AddPairing(json_t *root, const Pairing *pairing) {
  AddMethod(root, pairing, AgreementOf(pairing));
  for (size_t side = 0; side < 2; side++)
    json_object_set_new(json_object_get(root, side == 0 ? "before" : "after"), "peak_bytes",
                        JsonCount(pairing->peak_bytes[side]));
}

static json_t *JsonComparison(const Comparison *comparison) {
  GArray *changes = comparison->changes;
  json_t *functions = json_array();
  for (guint i = 0; i < MIN(changes->len, comparison->top); i++)
    json_array_append_new(functions, ChangeRow(comparison, &g_array_index(changes, Change, i)));
  const Verdict *verdict = &comparison->verdict;
  g_autofree char *sentence = DescribeVerdict(comparison);
  json_t *is_detected = JsonDetected(IsDecided(verdict), verdict->kind == VERDICT_DIFFERENCE);
  // clang-format off
  json_t *root = json_pack("{so so so so so so so so so}",
                           "difference_detected", is_detected,
                           "verdict", JsonText(sentence),
                           "speed_up", JsonNumber(verdict->gain),
                           "speed_up_low", JsonNumber(verdict->low),
                           "speed_up_high", JsonNumber(verdict->high),
                           "before", JsonRun(comparison->before->profile),
                           "after", JsonRun(comparison->after->profile),
                           "functions", functions,
                           "omitted_functions", JsonCount(changes->len - json_array_size(functions)));
  // clang-format on
  if (comparison->pairing != NULL)
    AddPairing(root, comparison->pairing);
  return root;
}

void AppendJsonComparison(GString *out, const Comparison *comparison) {
  AppendJsonFile(out, JsonComparison(comparison));
}

void AppendJsonLadder(GString *out, Ladder ladder) {
  json_t *steps = json_array();
  for (size_t i = 0; i < ladder.count; i++) {
    json_t *step = JsonComparison(&ladder.steps[i]);
    const Verdict *total = &ladder.steps[i].pairing->over_first;
    json_object_set_new(step, "total_speed_up", JsonNumber(total->gain));
    json_object_set_new(step, "total_speed_up_low", JsonNumber(total->low));
    json_object_set_new(step, "total_speed_up_high", JsonNumber(total->high));
    json_array_append_new(steps, step);
  }
  json_t *root = json_object();
  AddMethod(root, ladder.steps->pairing, AgreementOfLadder(ladder));
  json_object_set_new(root, "steps", steps);
  AppendJsonFile(out, root);
}
