// Writes the kit's own format. Each row has a line to itself, so that version control can compare
// two profiles, and is built and released alone, so that saving needs little memory.

#include "profiles/analysis/profile_file.h"
#include "profiles/support/arrays.h"
#include "profiles/support/files.h"
#include "profiles/support/json.h"

static json_t *JsonId(uint32_t id) {
  return id == UINT32_MAX ? json_null() : json_integer(id);
}

// Subtracting one time from another can leave a little less than nothing, which no file may hold.
static json_t *JsonTime(double seconds) {
  return JsonNumber(seconds < 0 ? 0 : seconds);
}

static json_t *FunctionRow(const void *item) {
  const Function *function = item;
  return json_pack("[ooIoo]", JsonText(function->symbol), JsonText(function->module),
                   (json_int_t)function->line, JsonTime(function->estimated_total_seconds),
                   JsonText(function->object));
}

static json_t *PathRow(const void *item) {
  const CallPath *path = item;
  return json_pack("[oooooooooo]", JsonId(path->parent), JsonId(path->function),
                   JsonCount(path->calls), JsonTime(path->self_seconds),
                   JsonTime(path->blocked_seconds), JsonTime(path->hook_seconds),
                   JsonCount(path->errors), JsonCount(path->collisions),
                   JsonTime(path->waiting_seconds), JsonTime(path->system_seconds));
}

static json_t *AllocationRow(const void *item) {
  const Allocation *allocation = item;
  return json_pack("[oooo]", JsonId(allocation->path), JsonText(allocation->type),
                   JsonCount(allocation->objects), JsonCount(allocation->bytes));
}

static json_t *ArcRow(const void *item) {
  const Arc *arc = item;
  return json_pack("[ooooo]", JsonId(arc->caller), JsonId(arc->callee), JsonCount(arc->calls),
                   JsonTime(arc->self_seconds), JsonTime(arc->children_seconds));
}

static json_t *SourceRow(const void *item) {
  const SourceFile *source = item;
  json_t *lines = json_array();
  FOR_EACH (LineCount, line, source->lines)
    json_array_append_new(lines, json_pack("[Ioo]", (json_int_t)line->line, JsonCount(line->count),
                                           JsonId(line->function)));
  return json_pack("[ooo]", JsonText(source->path), JsonText(source->text), lines);
}

static json_t *LineTimeRow(const void *item) {
  const LineTime *time = item;
  return json_pack("[ooIoooo]", JsonId(time->path), JsonId(time->source), (json_int_t)time->line,
                   JsonTime(time->self_seconds), JsonTime(time->own_seconds),
                   JsonTime(time->total_seconds), JsonTime(time->system_seconds));
}

static json_t *RunRow(const void *item) {
  const RunTotals *run = item;
  return json_pack("[ooo]", JsonTime(run->total_seconds), JsonTime(run->cpu_seconds),
                   JsonTime(run->wall_seconds));
}

static void AppendMember(GString *out, const char *key, json_t *value) {
  g_string_append_printf(out, ",\n\"%s\": ", key);
  AppendJson(out, value, JSON_INDENT(1));
}

static void AppendRows(GString *out, const char *key, GArray *items,
                       json_t *(*make_row)(const void *item)) {
  g_string_append_printf(out, ",\n\"%s\": [", key);
  for (size_t i = 0; i < items->len; i++) {
    g_string_append(out, i > 0 ? ",\n" : "\n");
    AppendJson(out, make_row(items->data + i * g_array_get_element_size(items)), JSON_COMPACT);
  }
  g_string_append_c(out, ']');
}

json_t *JsonFacts(const GArray *facts) {
  json_t *object = json_object();
  FOR_EACH (Fact, fact, facts)
    json_object_set_new(object, fact->key, JsonText(fact->value != NULL ? fact->value : ""));
  return object;
}

void AppendProfileJson(GString *out, const Profile *profile) {
  g_string_append_printf(out, "{\n\"format_version\": %d", PROFILE_FORMAT_VERSION);
  AppendMember(out, "mode", JsonText(profile->mode));
  AppendMember(out, "unit", JsonText(profile->unit));
  AppendMember(out, "has_stacks", json_boolean(profile->has_stacks));
  AppendMember(out, "self_basis", JsonText(BasisName(profile->self_basis)));
  AppendMember(out, "total_basis", JsonText(BasisName(profile->total_basis)));
  AppendMember(out, "total_seconds", JsonTime(profile->total_seconds));
  AppendMember(out, "cpu_seconds", JsonTime(profile->cpu_seconds));
  AppendMember(out, "system_seconds", JsonTime(profile->system_seconds));
  AppendMember(out, "page_faults", JsonCount(profile->page_faults));
  AppendMember(out, "wall_seconds", JsonTime(profile->wall_seconds));
  AppendMember(out, "asleep_seconds", JsonTime(profile->asleep_seconds));
  AppendMember(out, "samples", JsonCount(profile->samples));
  AppendMember(out, "is_distorted", json_boolean(profile->is_distorted));
  AppendMember(out, "facts", JsonFacts(profile->facts));
  AppendMember(out, "warnings", JsonTexts(profile->warnings));
  AppendRows(out, "functions", profile->functions, FunctionRow);
  AppendRows(out, "paths", profile->paths, PathRow);
  AppendRows(out, "allocations", profile->allocations, AllocationRow);
  AppendRows(out, "arcs", profile->arcs, ArcRow);
  AppendRows(out, "sources", profile->sources, SourceRow);
  AppendRows(out, "line_times", profile->line_times, LineTimeRow);
  AppendRows(out, "runs", profile->runs, RunRow);
  g_string_append(out, "\n}\n");
}

bool SaveProfile(const Profile *profile, const char *path, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  AppendProfileJson(text, profile);
  return WriteOutput(path, text->str, text->len, error);
}
