// An explorer's markup, and the JSON from which explorer.js shows a function. The types at the top
// of that script describe the JSON.
#include "profiles/report/explorer.h"

#include "profiles/analysis/call_tree.h"
#include "profiles/report/comparison.h"
#include "profiles/report/flame_graph.h"
#include "profiles/report/listing.h"
#include "profiles/report/page.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/json.h"
#include "profiles/support/text.h"

EMBED_FILE(explorer_html, "profiles/report/explorer.html");

// These keep a page small and quick, however large its profiles are. Each list has the most time
// first, and loses its end. A search still finds the functions that have no row.
enum { MOST_ROWS = 1000, MOST_EDGES = 50000, MOST_NAME_BYTES = 2000000, MOST_LINE_BYTES = 1500000 };
enum { BYTES_A_ROW = 50, BYTES_A_TEXT = 10 }; // about what JSON adds to a line's text

enum { MOST_HOTTEST_LINES = 10 };

// What a page holds of a profile's source: only the functions that its table shows have their text.
typedef struct {
  const Roster *roster;
  const bool *is_shown; // by the roster's numbers
  bool is_cut;          // whether anything had no room
  bool has_lines, has_text;
} Packing;

// A line is shown with those that follow it, and back towards the start of its function.
enum { LINES_AFTER = 2, LINES_BEFORE = 12, MAX_LINE_WIDTH = 200 };

static json_t *PackFunctions(const Roster *roster, bool *is_cut) {
  json_t *functions = json_array();
  size_t bytes = 0;
  for (const Entry *entry = roster->entries; entry < roster->entries + roster->count; entry++) {
    bool is_shortened = !g_str_equal(entry->name, entry->label);
    bytes += is_shortened ? strlen(entry->name) : 0;
    const char *name = is_shortened && bytes <= MOST_NAME_BYTES ? entry->name : NULL;
    json_array_append_new(functions, json_pack("[ss*]", entry->label, name));
  }
  *is_cut |= bytes > MOST_NAME_BYTES;
  return functions;
}

static json_t *PackFigures(const Profile *profile, const Row *row) {
  if (row == NULL)
    return json_null();
  return json_pack("[ooooiII]", JsonNumber(row->self_seconds), JsonNumber(row->total_seconds),
                   JsonNumber(row->system_seconds), JsonCount(row->calls), IsMostlyHookCost(row),
                   (json_int_t)row->module_id, (json_int_t)FunctionAt(profile, row->id)->line);
}

// Adds the text from line `first` to a little past `line`, and returns about how many bytes that
// took.
static size_t AddTexts(json_t *by_number, SourceTexts *texts, LineRow line, uint32_t first) {
  size_t bytes = 0;
  for (uint64_t number = first, last = (uint64_t)line.number + LINES_AFTER; number <= last;
       number++) {
    line.number = (uint32_t)number;
    g_autofree char *key = g_strdup_printf("%u", line.number);
    g_autofree char *text = ShortenText(TextOfLine(texts, &line), MAX_LINE_WIDTH);
    if (*text != '\0' && json_object_get(by_number, key) == NULL) {
      json_object_set_new(by_number, key, JsonText(text));
      bytes += strlen(text) + BYTES_A_TEXT;
    }
  }
  return bytes;
}

// Returns whether all lines had room.
static bool PackLines(json_t *lines, json_t *sources, Packing *packing, Side side) {
  const Roster *roster = packing->roster;
  const Profile *profile = roster->totals[side]->profile;
  FOR_EACH (SourceFile, source, profile->sources)
    json_array_append_new(sources, json_pack("[o{}]", JsonText(source->path)));
  g_autoptr(SourceTexts) texts = NewSourceTexts(profile);
  g_autoptr(GArray) rows = ListFunctionLines(profile);
  size_t bytes = 0;
  FOR_EACH (LineRow, row, rows) {
    if (row->function == NO_FUNCTION)
      continue;
    if (bytes > MOST_LINE_BYTES / roster->sides)
      return false;
    uint32_t start = FunctionAt(profile, row->function)->line;
    uint32_t reach = start > 0 && start <= row->number ? MIN(row->number - start, LINES_BEFORE)
                                                       : MIN(row->number - 1, LINES_AFTER);
    json_t *by_number = json_array_get(json_array_get(sources, row->source), 1);
    if (packing->is_shown[roster->numbers[side][row->function]])
      bytes += AddTexts(by_number, texts, *row, row->number - reach);
    bytes += BYTES_A_ROW;
    packing->has_lines = true;
    packing->has_text |= json_object_size(by_number) > 0;
    json_array_append_new(lines,
                          json_pack("[iiIiooo]", roster->numbers[side][row->function], row->source,
                                    (json_int_t)row->number, reach, JsonNumber(row->self_seconds),
                                    JsonNumber(row->total_seconds), JsonCount(row->count)));
  }
  return true;
}

static json_t *PackHottest(const Packing *packing, Side side) {
  json_t *hottest = json_array();
  g_autoptr(LineView) view = SelectLines(packing->roster->totals[side]->profile, NULL, NULL);
  for (guint i = 0; view != NULL && i < view->hottest->len; i++) {
    const LineRow *row = &g_array_index(view->hottest, LineRow, i);
    uint32_t number =
        row->function != NO_FUNCTION ? packing->roster->numbers[side][row->function] : 0;
    if (row->function != NO_FUNCTION && packing->is_shown[number] &&
        json_array_size(hottest) < MOST_HOTTEST_LINES)
      json_array_append_new(hottest, json_pack("[iiIo]", number, row->source,
                                               (json_int_t)row->number, JsonNumber(row->heat)));
  }
  return hottest;
}

static json_t *PackSide(Packing *packing, Side side) {
  const Roster *roster = packing->roster;
  const Profile *profile = roster->totals[side]->profile;
  json_t *figures = json_array();
  for (size_t i = 0; i < roster->count; i++)
    json_array_append_new(figures, PackFigures(profile, roster->entries[i].rows[side]));
  json_t *modules = json_array();
  FOR_EACH (Row, module, roster->totals[side]->modules)
    json_array_append_new(modules, JsonText(module->module));

  json_t *calls = json_array();
  g_autoptr(GArray) edges = ListEdges(profile);
  FOR_EACH (Edge, edge, edges)
    if (json_array_size(calls) < MOST_EDGES / roster->sides)
      json_array_append_new(calls, json_pack("[iioo]", roster->numbers[side][edge->caller],
                                             roster->numbers[side][edge->callee],
                                             JsonNumber(edge->seconds), JsonCount(edge->calls)));
  json_t *lines = json_array();
  json_t *sources = json_array();
  packing->is_cut |=
      !PackLines(lines, sources, packing, side) || json_array_size(calls) < edges->len;
  return json_pack("{ss so sb so so so so so so}", "unit", profile->unit, "whole",
                   JsonNumber(profile->total_seconds), "isEstimated",
                   profile->total_basis == BASIS_ESTIMATED, "figures", figures, "modules", modules,
                   "calls", calls, "lines", lines, "sources", sources, "hottest",
                   PackHottest(packing, side));
}

static const char *DescribeSource(const Packing *packing) {
  if (packing->has_text)
    return "This page holds source code: the lines that ran in the functions of its table, and a "
           "few round them. --no-source leaves them out.";
  return packing->has_lines
             ? "This page holds no source text. To get it, record where the source files are, and "
               "without --no-source."
             : "This page holds no source text. To get it, build with -g and no hooks, and run "
               "'atpos-prof record' where the source files are.";
}

static void AppendFrame(GString *out, const char *id, const char *title, Packing packing,
                        const char *tables) {
  const Roster *roster = packing.roster;
  if (roster->count == 0) {
    g_string_append(out, "<p class=\"absent\">No function was recorded.</p>\n");
    return;
  }
  json_t *functions = PackFunctions(roster, &packing.is_cut);
  json_t *sides = json_array();
  for (Side side = BEFORE; side < roster->sides; side++)
    json_array_append_new(sides, PackSide(&packing, side));
  g_autoptr(GString) json = g_string_new(NULL);
  AppendJson(json,
             json_pack("{so so so sb}", "title", JsonText(title), "functions", functions, "sides",
                       sides, "isCut", packing.is_cut),
             JSON_COMPACT);

  // Only "</" and "<!" mean anything inside a script element.
  g_autoptr(GString) data = g_string_new(NULL);
  for (const char *at = json->str; *at != '\0'; at++)
    if (at[0] == '<' && (at[1] == '/' || at[1] == '!'))
      g_string_append(data, "\\u003c");
    else
      g_string_append_c(data, *at);

  g_autoptr(GString) flame_graphs = g_string_new(NULL);
  AppendFlameGraphs(flame_graphs, roster);
  FILL_SLOTS(out, explorer_html, {"id", id}, {"flame_graphs", flame_graphs->str},
             {"tables", tables}, {"source_note", DescribeSource(&packing)}, {"data", data->str});
}

// Frees the table.
static void AppendPart(GString *out, const char *heading, const char *note, Table *table,
                       const Roster *roster) {
  if (CountRows(table) > 0 || note != NULL) {
    AppendHtml(out, "<h3>%s</h3>\n", heading);
    if (note != NULL)
      AppendHtml(out, "<p class=\"note\">%s</p>\n", note);
    AppendSelectableTable(out, table, roster);
  }
  FreeTable(table);
}

void AppendExplorer(GString *out, const char *id, const View *asked) {
  Selection selection = asked->selection;
  selection.top = selection.top > 0 ? selection.top : MOST_ROWS;
  g_autoptr(View) view = SelectRows(asked->totals, selection);
  g_autoptr(Roster) roster = NewRoster(view->totals, NULL);
  g_autofree char *hot_mark = DescribeHotMark(view->totals);
  g_autofree char *hook_cost = DescribeHookCost(view);
  g_autofree char *omitted = DescribeOmission(view);
  g_autofree char *note = g_strdup_printf("Bold rows are %s. %s %s", hot_mark,
                                          omitted ? omitted : "", hook_cost ? hook_cost : "");
  g_autoptr(GString) tables = g_string_new(NULL);
  AppendPart(tables, "Functions", note, NewFunctionTable(view, FOR_PAGE), roster);
  if (KnowsModules(view->totals))
    AppendPart(tables, "Modules", NULL, NewModuleTable(view, FOR_PAGE), NULL);
  AppendPart(tables, "Types", NULL, NewTypeTable(view, FOR_PAGE), NULL);
  g_autofree bool *is_shown = NEW_ZEROED(bool, roster->count);
  FOR_EACH (Row, function, view->functions)
    is_shown[roster->numbers[BEFORE][function->id]] = true;
  const char *command = GetFact(view->totals->profile, "command") ?: "this profile";
  AppendFrame(out, id, g_str_equal(id, LONE_EXPLORER) ? command : id,
              (Packing){roster, .is_shown = is_shown}, tables->str);
}

void AppendChangeExplorer(GString *out, const char *id, const Comparison *comparison) {
  Comparison shown = *comparison;
  shown.top = shown.top < SIZE_MAX ? shown.top : MOST_ROWS;
  g_autoptr(Roster) roster = NewRoster(shown.before, shown.after);
  g_autofree char *omitted = DescribeChangeTable(&shown);
  g_autofree char *note =
      g_strconcat("The largest change in a function's own code comes first. ", omitted, NULL);
  g_autoptr(GString) table = g_string_new(NULL);
  AppendPart(table, "Functions", note, NewChangeTable(&shown, FOR_PAGE), roster);
  g_autofree bool *is_shown = NEW_ZEROED(bool, roster->count);
  memset(is_shown, true, MIN(roster->count, shown.top));
  g_autofree char *title = shown.before_title != NULL
                               ? g_strdup_printf("%s → %s", shown.before_title, shown.after_title)
                               : g_strdup(id);
  AppendFrame(out, id, title, (Packing){roster, .is_shown = is_shown}, table->str);
}
