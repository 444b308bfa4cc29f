// atpos-prof amdahl: what speeding up some functions would gain.
#include "profiles/analysis/amdahl.h"

#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/descriptions.h"
#include "profiles/report/table.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"

#define NOTABLE_SHARE 0.05

typedef struct {
  const Profile *profile;
  GArray *speed_ups; // SpeedUp
  bool with_callees;
  Prediction prediction;
  double share_with_callees; // NAN without stacks
  bool colour;
} Forecast;

static Table *NewSpeedUpTable(const Forecast *forecast) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table,
            forecast->with_callees          ? "with callees"
            : forecast->profile->has_stacks ? "with libraries"
                                            : "self",
            COLUMN_FIGURE);
  AddColumn(table, "share", COLUMN_SHARE);
  AddColumn(table, "factor", COLUMN_FIGURE);
  AddColumn(table, "would take", COLUMN_FIGURE);
  FOR_EACH (SpeedUp, speed_up, forecast->speed_ups) {
    AddTextCell(table, speed_up->function);
    AddTimeCell(table, speed_up->seconds, forecast->profile->unit);
    AddShareCell(table, speed_up->seconds / forecast->prediction.work_seconds);
    AddFigureCell(table, speed_up->factor, FormatGain(speed_up->factor));
    AddTimeCell(table, speed_up->seconds / speed_up->factor, forecast->profile->unit);
  }
  return table;
}

static void AppendCaveats(GString *out, const Forecast *forecast) {
  const Profile *profile = forecast->profile;
  double waiting_seconds = profile->total_seconds - forecast->prediction.work_seconds;
  g_autofree char *waiting = FormatSeconds(waiting_seconds);
  g_autofree char *wall = FormatSeconds(profile->wall_seconds);
  g_autofree char *asleep = FormatSeconds(profile->asleep_seconds);
  g_autofree char *with_callees = FormatShare(forecast->share_with_callees);
  if (forecast->share_with_callees > 2 * forecast->prediction.share + NOTABLE_SHARE)
    AppendParagraph(out,
                    "With what it calls or inlines, that part takes %s. If your change speeds that "
                    "up too, add --with-callees.",
                    with_callees);
  if (waiting_seconds > 0)
    AppendParagraph(out, "That run leaves out %s that threads spent waiting for each other.",
                    waiting);
  if (forecast->prediction.work_seconds > OVERLAP * profile->wall_seconds)
    AppendParagraph(out,
                    "Threads ran side by side, and took %s by the clock. The gain is of their "
                    "summed time; the clock gains as much only if they stay as evenly loaded.",
                    wall);
  else if (profile->asleep_seconds > (OVERLAP - 1) * profile->cpu_seconds)
    AppendParagraph(
        out, "The gain is of CPU time. The command also slept for %s, and that will stay.", asleep);
  else if (isnan(profile->asleep_seconds) && g_str_equal(profile->mode, "sample") &&
           profile->wall_seconds > OVERLAP * profile->cpu_seconds)
    AppendParagraph(out,
                    "The gain is of CPU time. The command took %s by the clock; this profile does "
                    "not say whether it slept or waited for a core.",
                    wall);
}

static void AppendTextForecast(GString *out, const Forecast *forecast) {
  const Profile *profile = forecast->profile;
  const Prediction *prediction = &forecast->prediction;
  g_autoptr(Table) table = NewSpeedUpTable(forecast);
  AppendTextTable(out, table, forecast->colour);
  g_string_append_c(out, '\n');

  g_autofree char *share = FormatShare(prediction->share);
  g_autofree char *before = FormatTime(prediction->work_seconds, profile->unit);
  g_autofree char *after = FormatTime(prediction->seconds_after, profile->unit);
  g_autofree char *gain = FormatGain(prediction->gain);
  g_autofree char *ceiling = FormatGain(prediction->ceiling);
  const char *focus = GetFact(profile, FOCUS_FACT);
  if (focus != NULL)
    AppendParagraph(out, "The run here is only the stacks through %s.", focus);
  AppendParagraph(out, "That is %s of a run of %s (%s).", share, before,
                  BasisName(forecast->with_callees ? profile->total_basis : profile->self_basis));
  if (prediction->gain != prediction->ceiling)
    AppendParagraph(out, "Predicted gain: %s, to %s.", gain, after);
  AppendParagraph(out, "Ceiling: %s, if that part took no time at all.", ceiling);
  AppendCaveats(out, forecast);
  AppendWarningText(out, profile, NULL);
}

static void AppendJsonForecast(GString *out, const Forecast *forecast) {
  json_t *functions = json_array();
  FOR_EACH (SpeedUp, speed_up, forecast->speed_ups)
    json_array_append_new(functions, json_pack("{so so so}", "name", JsonText(speed_up->function),
                                               "self_seconds", JsonNumber(speed_up->seconds),
                                               "factor", JsonNumber(speed_up->factor)));
  const Prediction *prediction = &forecast->prediction;
  // clang-format off
  json_t *root = json_pack("{so so so so so so so so}",
                           "total_seconds", JsonNumber(forecast->profile->total_seconds),
                           "work_seconds", JsonNumber(prediction->work_seconds),
                           "share", JsonNumber(prediction->share),
                           "predicted_seconds", JsonNumber(prediction->seconds_after),
                           "gain", JsonNumber(prediction->gain),
                           "ceiling", JsonNumber(prediction->ceiling),
                           "functions", functions,
                           "warnings", JsonTexts(forecast->profile->warnings));
  // clang-format on
  AppendJsonFile(out, root);
}

typedef struct {
  const char *name;
  void (*append)(GString *out, const Forecast *forecast);
} Format;

static const Format formats[] = {{"text", AppendTextForecast}, {"json", AppendJsonForecast}};

// C++ has "=" in names too, but only straight after "operator" and its other signs.
static bool IsPartOfOperator(const char *name, const char *equals) {
  const char *keyword = g_strrstr_len(name, equals - name, "operator");
  if (keyword == NULL)
    return false;
  const char *signs = keyword + strlen("operator");
  return signs + strspn(signs, "=!<>+-*/%^&|") > equals && !g_ascii_isdigit(equals[1]);
}

static SpeedUp ParseSpeedUp(char *argument) {
  char *equals = strrchr(argument, '=');
  if (equals == NULL || IsPartOfOperator(argument, equals))
    return (SpeedUp){.function = argument, .factor = INFINITY};
  char *end = NULL;
  double factor = g_ascii_strtod(equals + 1, &end);
  if (!(factor > 0) || !g_strv_contains((const char *[]){"", "x", "×", NULL}, end))
    UsageError("in '%s', the factor must be a number above 0, such as 10 or 2.5", argument);
  *equals = '\0';
  return (SpeedUp){.function = argument, .factor = factor};
}

enum { OPTION_SPEED_UP = 256, OPTION_WITH_CALLEES };

static const struct argp_option option_table[] = {
    {"speed-up", OPTION_SPEED_UP, "FUNCTION[=FACTOR]", 0,
     "Divide this function's own time, with its calls into the C and C++ libraries, by FACTOR, or "
     "take it all away",
     0},
    {"with-callees", OPTION_WITH_CALLEES, NULL, 0, "Speed up all that the functions call, too", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  Forecast *forecast = state->input;
  GArray *speed_ups = forecast->speed_ups;
  if (key == OPTION_WITH_CALLEES) {
    forecast->with_callees = true;
    return 0;
  }
  if (key == ARGP_KEY_END && speed_ups->len == 0)
    UsageError("name a function with --speed-up");
  if (key != OPTION_SPEED_UP && key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  if (key == ARGP_KEY_ARG && speed_ups->len == 0)
    UsageError("put --speed-up before '%s'", argument);
  SpeedUp speed_up = ParseSpeedUp(argument);
  g_array_append_val(speed_ups, speed_up);
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "PROFILE --speed-up FUNCTION[=FACTOR]...",
    .doc = "Predict the gain of the whole run from speeding up some functions, by Amdahl's law.\v"
           "FILE:FUNCTION picks one of several functions of the same name.\n"
           "Formats: text json\n\n"
           "Example:\n"
           "  atpos-prof amdahl demo.json --speed-up Parse Sort=10\n"
           "  atpos-prof amdahl demo.json --with-callees --speed-up Load=2",
};

int RunAmdahl(int argc, char **argv) {
  g_autoptr(GArray) speed_ups = NEW_GARRAY(SpeedUp);
  Forecast forecast = {.speed_ups = speed_ups};
  CommonOptions common = {.least_operands = 1, .most_operands = 1, .passes_on_the_rest = true};
  ParseOptions(&parser, argc, argv, &forecast, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) profile = LoadFocused(&common, common.operands[0]);
  g_autoptr(Totals) totals = SumProfile(profile);
  forecast.profile = profile;
  forecast.colour = IsOutputColoured(&common);
  g_autoptr(GError) error = NULL;
  SpeedUp *named = &g_array_index(speed_ups, SpeedUp, 0);
  Prediction wider = {.share = NAN};
  if (profile->has_stacks)
    PredictGain(totals, named, speed_ups->len, true, &wider, NULL);
  forecast.share_with_callees = wider.share;
  if (!PredictGain(totals, named, speed_ups->len, forecast.with_callees, &forecast.prediction,
                   &error))
    return FinishWithError(&common, &error);
  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &forecast);
  return FinishWithOutput(&common, output);
}
