// The claims that docs/case-study.md rests on, as goals.
#include "benchmarks/study/check.h"

#include <math.h>

#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "benchmarks/workload/gen.h"
#include "profiles/analysis/diff.h"
#include "profiles/import/load.h"
#include "profiles/record/counter.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/process.h"
#include "profiles/support/scratch.h"

// The generator is made to match 2008 in the calls of these, to within this share.
static const char *const calibrated_functions[] = {
    "FindRelocAtPos", "FindSymbolAtPos", "FindSegmentAtPos",
    "CutRange",       "ResolveLocation", "AdjustLocationForRangeCut",
    "MergeSections",  "M68kFixReloc",    "IsBinaryDataRange",
    "InsertReloc",    "InsertSymbol",
};
#define CALIBRATION 0.15

// From COUNTED_SCALE up, these cut the cost of naive's lookups by this factor at least. A scan
// gains about 1, and they gain over 20.
static const char *const cures[] = {"hash", "tree"};
#define WIDE_MARGIN 10

GArray *ListRecorded(const char *folder, GArray *installed) {
  g_autoptr(GArray) recorded = NEW_GARRAY(Linker);
  FOR_EACH (Linker, linker, installed)
    if (g_file_test(SAY("%s/%s" TRACE_SUFFIX, folder, linker->name), G_FILE_TEST_EXISTS))
      g_array_append_val(recorded, *linker);
  return recorded->len > 0 ? g_steal_pointer(&recorded) : installed;
}

Check *LoadRecorded(const char *folder, const Study *study, GError **error) {
  Check check = {.repeats = NEW_GARRAY(Repeat)};
  FOR_EACH (Step, step, study->steps) {
    const char *path = SAY("%s/%s" TRACE_SUFFIX, folder, step->name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    Profile *profile = LoadProfile(path, NULL, error);
    if (profile == NULL)
      return NULL;
    Repeat repeat = {step, .recorded = SumProfile(profile)};
    g_array_append_val(check.repeats, repeat);
  }
  if (check.repeats->len == 0) {
    SetError(error, "%s: holds no profile of a back end, such as %s.json", folder,
             Baseline(study)->name);
    return NULL;
  }
  const char *path = SAY("%s/summary.json", folder);
  json_error_t fault;
  if (g_file_test(path, G_FILE_TEST_EXISTS) &&
      (check.summary = json_load_file(path, 0, &fault)) == NULL) {
    SetError(error, "%s: %s", path, fault.text);
    return NULL;
  }
  return g_memdup2(&check, sizeof check);
}

static const char *RecordedFact(const Check *check, const char *key, const char *otherwise) {
  const char *value = GetFact(g_array_index(check->repeats, Repeat, 0).recorded->profile, key);
  return value != NULL ? value : otherwise;
}

double LimitScale(const Check *check, double scale) {
  double recorded = g_ascii_strtod(RecordedFact(check, "scale", ""), NULL);
  return recorded >= MIN_SCALE ? MIN(scale, recorded) : scale;
}

static uint64_t CallsOf(const Row *row) {
  return row != NULL ? row->calls : 0;
}

static GPtrArray *FindChangedCalls(const Totals *recorded, const Totals *repeated) {
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GArray) changes = DiffProfiles(recorded, repeated);
  FOR_EACH (Change, change, changes)
    if (CallsOf(change->before) != CallsOf(change->after))
      g_ptr_array_add(names, (char *)change->name);
  return names;
}

// naive takes up to minutes over a large link. cursor differs only within one helper, so it can
// count in naive's place, provided that the two have just made the same calls on the study's link.
static const Step *ChooseTraced(const Study *study, const Step *step) {
  const Step *cursor = FindStep(study, "cursor");
  if (!g_str_equal(step->name, "naive") || cursor == NULL || step->trace == NULL ||
      cursor->trace == NULL)
    return step;
  g_autoptr(GPtrArray) changed = FindChangedCalls(step->trace, cursor->trace);
  return changed->len == 0 ? cursor : step;
}

bool RepeatTraces(Check *check, const Study *study, GError **error) {
  const Request *request = study->request;
  double scale = g_ascii_strtod(RecordedFact(check, "scale", ""), NULL);
  uint64_t seed = g_ascii_strtoull(RecordedFact(check, "seed", ""), NULL, 10);
  bool is_other_link = IsGenerated(request) && scale >= MIN_SCALE && scale <= MAX_SCALE &&
                       (scale != request->scale || seed != request->seed);
  Link link;
  if (is_other_link && !GenerateLink(Keep(ScratchPath("recorded")), scale, seed, &link, error))
    return false;
  FOR_EACH (Repeat, repeat, check->repeats) {
    if (!is_other_link || !IsMeasured(repeat->step)) {
      repeat->repeated = repeat->step->trace;
      repeat->checksum = repeat->step->timing->checksum;
      continue;
    }
    g_autoptr(GError) failure = NULL;
    const Step *traced = ChooseTraced(study, repeat->step);
    check->has_stand_in |= traced != repeat->step;
    Profile *trace = TraceLink(study, traced, &link, &repeat->checksum, &failure);
    if (trace != NULL)
      repeat->repeated = SumProfile(trace);
    else if (!g_error_matches(failure, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
      return SetError(error, "%s", failure->message);
  }
  return true;
}

// Gives the verdict on a claim whose goals are those from `first` on, and names each that is
// missed.
static void Conclude(Check *check, guint first, const char *claim) {
  g_autoptr(GString) misses = g_string_new(NULL);
  for (guint i = first; i < check->goals->len; i++) {
    const Goal *goal = &g_array_index(check->goals, Goal, i);
    if (!IsMet(goal))
      AppendParagraph(misses, "MISSED %s: %s, and %s is wanted.", goal->what,
                      Keep(FormatGoalValue(goal->value)), Keep(FormatRange(goal->range)));
  }
  AppendParagraph(check->verdicts, "%s: %s.", misses->len > 0 ? "NOT confirmed" : "Confirmed",
                  claim);
  g_string_append(check->verdicts, misses->str);
}

// Different bytes in the study's own link have stopped it before this. A timeout wrote none.
static void JudgeBytes(Check *check, const Study *study) {
  guint first = check->goals->len;
  double count = 0;
  FOR_EACH (Contender, contender, study->contenders)
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
      count += FindMeasured(study->trial, contender->under[schedule].name) != NULL;
  AddGoal(check->goals, count, AT_LEAST(study->contenders->len * SCHEDULE_COUNT),
          "pairs of back end and schedule that wrote the one output");
  const char *recorded = json_string_value(json_object_get(check->summary, "sha256"));
  FOR_EACH (Repeat, repeat, check->repeats)
    if (recorded != NULL)
      AddGoal(check->goals,
              repeat->checksum != NULL ? (double)!g_str_equal(repeat->checksum, recorded) : NAN,
              AT_MOST(0), "%s: outputs unlike the recorded", repeat->step->name);
  Conclude(check, first,
           SAY("every back end writes the same bytes%s",
               recorded != NULL ? ", and they are the recorded ones" : ""));
}

// `names` are the functions that are amiss, or NULL if that is not known.
static void AddCallGoal(Check *check, const Step *step, const GPtrArray *names, const char *what) {
  const char *example =
      names != NULL && names->len > 0 ? SAY(" (%s)", (char *)names->pdata[0]) : "";
  AddGoal(check->goals, names != NULL ? (double)names->len : NAN, AT_MOST(0),
          "%s: call counts %s%s", step->name, what, example);
}

static GPtrArray *FindCallsUnlike2008(const Totals *original, const Totals *repeated) {
  GPtrArray *names = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(calibrated_functions); i++) {
    const char *name = calibrated_functions[i];
    double ratio = (double)CallsOf(FindFunction(repeated, name)) /
                   (double)CallsOf(FindFunction(original, name));
    if (fabs(ratio - 1) > CALIBRATION)
      g_ptr_array_add(names, (char *)name);
  }
  return names;
}

static void JudgeCalls(Check *check, const Study *study) {
  guint first = check->goals->len;
  const char *likeness = "";
  FOR_EACH (Repeat, repeat, check->repeats) {
    g_autoptr(GPtrArray) changed =
        repeat->repeated != NULL ? FindChangedCalls(repeat->recorded, repeat->repeated) : NULL;
    AddCallGoal(check, repeat->step, changed,
                changed != NULL ? "unlike the recorded" : "of a trace that passed --timeout");
    if (changed != NULL && g_str_equal(repeat->step->name, "naive") &&
        g_str_equal(RecordedFact(check, "scale", ""), "1")) {
      g_autoptr(GPtrArray) unlike = FindCallsUnlike2008(study->original, repeat->repeated);
      AddCallGoal(check, repeat->step, unlike, "far from those of 2008");
      likeness = ", and in naive about as often as in 2008";
    }
  }
  Conclude(check, first, SAY("every function is called as often as recorded%s", likeness));
}

static void JudgeLeaders(Check *check, const Step *naive) {
  guint first = check->goals->len;
  g_autoptr(GPtrArray) ranking = RankFunctions(naive->totals);
  for (size_t i = 0; LOOKUPS[i] != NULL; i++) {
    guint index;
    bool is_ranked = naive->totals != NULL &&
                     g_ptr_array_find(ranking, FindFunction(naive->totals, LOOKUPS[i]), &index);
    AddGoal(check->goals, is_ranked ? index + 1.0 : NAN, AT_MOST(2), "naive: rank of %s",
            LOOKUPS[i]);
  }
  Conclude(check, first,
           SAY("%s and %s lead naive's profile (%s of its time)", LOOKUPS[0], LOOKUPS[1],
               SHARE(LookupShare(naive->totals))));
}

static double CountLookupInstructions(const Step *step) {
  return step->work[QUESTION_LOOKUP].calls * step->work[QUESTION_LOOKUP].instructions;
}

static void JudgeCure(Check *check, const Step *naive, const Step *cure) {
  guint first = check->goals->len;
  double instructions = CountLookupInstructions(naive) / CountLookupInstructions(cure);
  double time = LookupSeconds(naive->totals) / LookupSeconds(cure->totals);
  if (CanCountCalls())
    AddGoal(check->goals, instructions, AT_LEAST(WIDE_MARGIN),
            "%s: gain of the two lookups over naive's, in instructions", cure->name);
  AddGoal(check->goals, time, AT_LEAST(WIDE_MARGIN),
          "%s: gain of the two lookups over naive's, in time", cure->name);
  Conclude(check, first,
           SAY("in %s the two lookups cost far less (%s%s in time)", cure->name,
               CanCountCalls() ? SAY("%s in instructions, ", GAIN(instructions)) : "", GAIN(time)));
}

void JudgeClaims(Check *check, const Study *study) {
  check->goals = NEW_GARRAY(Goal);
  check->verdicts = g_string_new(NULL);
  if (IsReplay(study) && study->request->scale >= COUNTED_SCALE) {
    JudgeLeaders(check, Baseline(study));
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
      if (FindStep(study, cures[i]) != NULL)
        JudgeCure(check, Baseline(study), FindStep(study, cures[i]));
  }
  JudgeBytes(check, study);
  JudgeCalls(check, study);
}

// A recorded study has times at each of four sizes. NAN if this study's is none of them.
static double RecordedSeconds(const Check *check, const Study *study, const Step *step) {
  const json_t *points = json_object_get(json_object_get(check->summary, "growth"), "points");
  for (size_t i = 0; i < json_array_size(points); i++) {
    const json_t *point = json_array_get(points, i);
    if (json_number_value(json_object_get(point, "size")) != study->trial->link.size)
      continue;
    const json_t *linkers = json_object_get(point, "linkers");
    for (size_t j = 0; j < json_array_size(linkers); j++) {
      const char *name;
      double seconds;
      if (json_unpack(json_array_get(linkers, j), "{sssF}", "name", &name, "seconds", &seconds) ==
              0 &&
          g_str_equal(name, step->name))
        return seconds;
    }
  }
  return NAN;
}

void AppendCheck(GString *out, const Study *study, const Check *check, bool colour) {
  g_string_append_printf(out, "%s\n", check->verdicts->str);
  AppendParagraph(
      out, "Times differ between machines, and decide nothing. The recorded ones are from %s.",
      RecordedFact(check, "machine", "an unknown machine"));
  g_autoptr(Table) table = NewTable();
  AddColumn(table, "link", COLUMN_TEXT);
  AddColumn(table, "here", COLUMN_FIGURE);
  AddColumn(table, "recorded", COLUMN_FIGURE);
  FOR_EACH (Step, step, study->steps) {
    if (!IsBackEnd(step))
      continue;
    AddTextCell(table, SAY("%s, %s", step->name, study->trial->link.name));
    AddMedianCell(table, step->timing, study->request->plan);
    AddTimeCell(table, RecordedSeconds(check, study, step), "seconds");
  }
  AppendTextTable(out, table, colour);
  if (check->has_stand_in)
    AppendParagraph(out,
                    "naive made the same calls and bytes as cursor here, so cursor made the "
                    "recorded link in its place. To have naive make it, run atpos study --check "
                    "with --scale %s.",
                    RecordedFact(check, "scale", ""));
}
