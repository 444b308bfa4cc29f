// Draws a tree of call paths as rows of boxes. The boxes are HTML, not SVG, so that their labels
// keep their size at any width of the screen.
//
// The paths of one or two profiles are first merged, by the roster, into one tree. A function
// that calls itself is one box, so that recursion does not push the work out of the picture.
#include "profiles/report/flame_graph.h"

#include "profiles/analysis/diff.h"
#include "profiles/analysis/order.h"
#include "profiles/report/page.h"
#include "profiles/report/palette.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/names.h"

EMBED_FILE(flame_graph_html, "profiles/report/flame_graph.html");

// These keep a graph to a few hundred kilobytes, however large its profile is.
enum { MAX_BOXES = 1000, MAX_ROWS = 64, MAX_NAME_WIDTH = 60 };
#define NARROWEST_SHARE 1e-4

// A change below this share of the longer run gets no colour and no arrow.
#define LEAST_MARKED_CHANGE 0.01

typedef struct {
  double self[2]; // by Side
  double total[2];
  double start;       // in seconds from the left edge
  double next_callee; // where its next callee starts
  uint32_t depth;
} Box;

typedef struct {
  const Roster *roster;
  Profile *tree; // only its paths' shape is used, with entries for functions; path 0 is the root
  GArray *boxes; // Box, by PathId
  const char *unit;
  Side widths;       // whose times set them
  bool shows_change; // in its colours, which are otherwise the functions' own
  bool has_recursion;
} Flame;

static Box *BoxAt(const Flame *flame, PathId id) {
  return &g_array_index(flame->boxes, Box, id);
}

static PathId InternBox(Flame *flame, PathId parent, uint32_t entry) {
  if (PathAt(flame->tree, parent)->function == entry) {
    flame->has_recursion = true;
    return parent;
  }
  PathId id = InternPath(flame->tree, parent, entry);
  g_array_set_size(flame->boxes, flame->tree->paths->len);
  BoxAt(flame, id)->depth = BoxAt(flame, parent)->depth + 1;
  return id;
}

static void MergeProfile(Flame *flame, Side side) {
  const Profile *profile = flame->roster->totals[side]->profile;
  g_autofree PathId *merged = NEW_ZEROED(PathId, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    merged[id] = InternBox(flame, path->parent == NO_PATH ? 0 : merged[path->parent],
                           flame->roster->numbers[side][path->function]);
    Box *box = BoxAt(flame, merged[id]);
    box->self[side] = AddTimes(box->self[side], path->self_seconds);
  }
  for (PathId id = flame->boxes->len; id-- > 0;) {
    Box *box = BoxAt(flame, id);
    box->total[side] += box->self[side];
    if (id > 0)
      BoxAt(flame, PathAt(flame->tree, id)->parent)->total[side] += box->total[side];
  }
}

static double WidthOf(const Flame *flame, PathId id) {
  return BoxAt(flame, id)->total[flame->widths];
}

static double SelfChange(const Box *box) {
  return box->self[AFTER] - box->self[BEFORE];
}

static int CompareWidths(const void *left, const void *right, void *flame) {
  return LargerTimeFirst(WidthOf(flame, *(const PathId *)left),
                         WidthOf(flame, *(const PathId *)right));
}

// The widest boxes, widest first. The sort is stable, so callers come before their callees.
static GArray *ChooseBoxes(Flame *flame) {
  GArray *chosen = NEW_GARRAY(PathId);
  for (PathId id = 0; id < flame->boxes->len; id++)
    if (BoxAt(flame, id)->depth < MAX_ROWS &&
        WidthOf(flame, id) >= NARROWEST_SHARE * WidthOf(flame, 0))
      g_array_append_val(chosen, id);
  g_array_sort_with_data(chosen, CompareWidths, flame);
  return g_array_set_size(chosen, MIN(chosen->len, MAX_BOXES));
}

static int CompareStarts(const void *left, const void *right, void *flame) {
  return LargerTimeFirst(BoxAt(flame, *(const PathId *)right)->start,
                         BoxAt(flame, *(const PathId *)left)->start);
}

// Leaves `chosen` in depth-first order, from which flame_graph.js rebuilds the tree.
static void PlaceBoxes(Flame *flame, GArray *chosen) {
  FOR_EACH (PathId, id, chosen) {
    if (*id == 0)
      continue;
    Box *caller = BoxAt(flame, PathAt(flame->tree, *id)->parent);
    BoxAt(flame, *id)->start = BoxAt(flame, *id)->next_callee = caller->next_callee;
    caller->next_callee += WidthOf(flame, *id);
  }
  g_array_sort_with_data(chosen, CompareStarts, flame);
}

static Colour ColourOfChange(double change) {
  static const Colour steps[] = {
      {"#08457e", "#ffffff"}, {"#2171b5", "#ffffff"}, {"#9ecae1", "#111111"},
      {"#e9e7e2", "#111111"}, {"#fdd0a2", "#111111"}, {"#fdae6b", "#111111"},
      {"#f58231", "#111111"},
  };
  int strength =
      (fabs(change) >= LEAST_MARKED_CHANGE) + (fabs(change) >= 0.05) + (fabs(change) >= 0.25);
  return steps[3 + (change < 0 ? -strength : strength)];
}

static char *DescribeBox(const Flame *flame, const Box *box, double share) {
  g_autofree char *before = FormatTime(box->total[BEFORE], flame->unit);
  g_autofree char *after = FormatTime(box->total[AFTER], flame->unit);
  g_autofree char *self_before = FormatTime(box->self[BEFORE], flame->unit);
  g_autofree char *self_after = FormatTime(box->self[AFTER], flame->unit);
  g_autofree char *percent = FormatShare(share);
  if (!flame->shows_change)
    return g_strdup_printf("%s, %s of the run; self %s", before, percent, self_before);
  return g_strdup_printf("%s → %s; self %s → %s", before, after, self_before, self_after);
}

static void AppendBox(GString *out, const Flame *flame, PathId id) {
  const Box *box = BoxAt(flame, id);
  const Entry *entry = id > 0 ? &flame->roster->entries[PathAt(flame->tree, id)->function]
                              : &(Entry){NO_FUNCTION, "whole run", "whole run", {NULL}};
  double share = WidthOf(flame, id) / WidthOf(flame, 0);
  const double *runs = BoxAt(flame, 0)->total;
  double change = SelfChange(box) / fmax(runs[BEFORE], runs[AFTER]);
  bool is_marked = flame->shows_change && fabs(change) >= LEAST_MARKED_CHANGE;
  Colour colour = flame->shows_change ? ColourOfChange(change) : ColourOf(entry->name);
  // A narrow box shows only the start of its text, so that must not be a namespace.
  g_autofree char *own_name = OwnName(entry->name);
  g_autofree char *text = ShortenName(own_name, MAX_NAME_WIDTH);
  g_autofree char *description = DescribeBox(flame, box, share);
  AppendHtml(out,
             "<button class=\"frame\" style=\"--depth:%u;--left:%.5f;--width:%.5f;background:%s;"
             "color:%s\" data-function=\"%d\" data-name=\"%s\" title=\"%s: %s\"><span>%s%s</span>"
             "</button>\n",
             box->depth, 100 * box->start / WidthOf(flame, 0), 100 * share, colour.fill, colour.ink,
             (int)entry->number, entry->label, entry->label, description,
             is_marked ? (change < 0 ? "▼ " : "▲ ") : "", text);
}

static char *DescribeOmissions(const Flame *flame, size_t drawn) {
  size_t timed = 0;
  for (PathId id = 0; id < flame->boxes->len; id++)
    timed += WidthOf(flame, id) > 0;
  g_autofree char *count = FormatCount(timed - drawn);
  if (timed == drawn)
    return g_strdup("");
  return g_strdup_printf(" Boxes too narrow or too deep to draw: %s. Their time is in "
                         "their callers' boxes.",
                         count);
}

static void AppendBoxes(GString *out, Flame *flame, const char *caption) {
  g_autoptr(GArray) chosen = ChooseBoxes(flame);
  PlaceBoxes(flame, chosen);
  g_autoptr(GString) frames = g_string_new(NULL);
  uint32_t row_count = 0;
  FOR_EACH (PathId, id, chosen) {
    AppendBox(frames, flame, *id);
    row_count = MAX(row_count, BoxAt(flame, *id)->depth + 1);
  }
  g_autofree char *rows = g_strdup_printf("%u", row_count);
  g_autofree char *omissions = DescribeOmissions(flame, chosen->len);
  g_autofree char *full_caption =
      g_strconcat(caption, flame->has_recursion ? " A function that calls itself is one box." : "",
                  omissions, NULL);
  FILL_SLOTS(out, flame_graph_html, {"rows", rows}, {"frames", frames->str},
             {"caption", full_caption});
}

// Why the profile has no timed stacks, as a clause, or NULL if it has them.
static const char *WhyNoStacks(const Profile *profile) {
  if (isnan(profile->total_seconds))
    return "this profile has counts but no times";
  if (!profile->has_stacks)
    return g_str_equal(profile->mode, "gprof")
               ? "gprof keeps no call stacks, only counts of calls from one function to another"
               : "this profile has no call stacks";
  FOR_EACH (CallPath, path, profile->paths)
    if (path->self_seconds > 0)
      return NULL;
  return "the run was too short for any time to be recorded";
}

static const char *WhyNoGraphs(const Roster *roster) {
  for (Side side = BEFORE; side < roster->sides; side++)
    if (WhyNoStacks(roster->totals[side]->profile) != NULL)
      return WhyNoStacks(roster->totals[side]->profile);
  if (roster->sides > 1 &&
      !AreTimesComparable(roster->totals[BEFORE]->profile, roster->totals[AFTER]->profile))
    return "the two profiles count time in different units";
  return NULL;
}

static void DrawFlame(GString *out, const Roster *roster, Side widths) {
  const Profile *profile = roster->totals[widths]->profile;
  g_autoptr(Profile) tree = NewProfile("");
  g_autoptr(GArray) boxes = g_array_set_size(NEW_GARRAY(Box), 1);
  InternPath(tree, NO_PATH, NO_FUNCTION);
  Flame flame = {roster, tree, boxes, profile->unit, widths, roster->sides > 1, false};
  for (Side side = BEFORE; side < roster->sides; side++)
    MergeProfile(&flame, side);

  g_autofree char *total = FormatTime(profile->total_seconds, profile->unit);
  if (flame.shows_change)
    AppendHtml(out, "<h3>%s: %s</h3>\n", widths == BEFORE ? "Before" : "After", total);
  g_autofree char *caption = g_strdup_printf("Width is %s time; each box calls those below it.",
                                             BasisName(profile->total_basis));
  AppendBoxes(out, &flame,
              flame.shows_change
                  ? "Blue ▼ boxes lost self time and orange ▲ boxes gained it. The three strengths "
                    "of colour start at 1%, 5% and 25% of the longer run."
                  : caption);
}

void AppendFlameGraphs(GString *out, const Roster *roster) {
  const char *reason = WhyNoGraphs(roster);
  if (reason != NULL)
    AppendHtml(out, "<p class=\"absent\">There is no flame graph: %s.</p>\n", reason);
  for (Side side = BEFORE; side < roster->sides && reason == NULL; side++)
    DrawFlame(out, roster, side);
}
