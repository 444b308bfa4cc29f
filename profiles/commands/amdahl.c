// atpos-prof amdahl: what speeding up some functions would gain.
#include "profiles/analysis/amdahl.h"

#include <math.h>

#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/table.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"

typedef struct {
  const Profile *profile;
  GArray *speed_ups; // SpeedUp
  Prediction prediction;
  bool colour;
} Forecast;

static Table *NewSpeedUpTable(const Forecast *forecast) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "self", COLUMN_FIGURE);
  AddColumn(table, "share", COLUMN_SHARE);
  AddColumn(table, "factor", COLUMN_FIGURE);
  AddColumn(table, "would take", COLUMN_FIGURE);
  FOR_EACH (SpeedUp, speed_up, forecast->speed_ups) {
    AddTextCell(table, speed_up->function);
    AddTimeCell(table, speed_up->seconds, forecast->profile->unit);
    AddShareCell(table, ShareOf(forecast->profile, speed_up->seconds));
    AddFigureCell(table, speed_up->factor, FormatGain(speed_up->factor));
    AddTimeCell(table, speed_up->seconds / speed_up->factor, forecast->profile->unit);
  }
  return table;
}

static void AppendTextForecast(GString *out, const Forecast *forecast) {
  const Profile *profile = forecast->profile;
  const Prediction *prediction = &forecast->prediction;
  g_autoptr(Table) table = NewSpeedUpTable(forecast);
  AppendTextTable(out, table, forecast->colour);
  g_string_append_c(out, '\n');

  g_autofree char *share = FormatShare(prediction->share);
  g_autofree char *before = FormatTime(profile->total_seconds, profile->unit);
  g_autofree char *after = FormatTime(prediction->seconds_after, profile->unit);
  g_autofree char *gain = FormatGain(prediction->gain);
  g_autofree char *ceiling = FormatGain(prediction->ceiling);
  AppendParagraph(out, "That is %s of a run of %s (%s).", share, before,
                  BasisName(profile->self_basis));
  if (prediction->gain != prediction->ceiling)
    AppendParagraph(out, "Predicted gain: %s, to %s.", gain, after);
  AppendParagraph(out, "Ceiling: %s, if that part took no time at all.", ceiling);
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendParagraph(out, "warning: %s", (const char *)profile->warnings->pdata[i]);
}

static void AppendJsonForecast(GString *out, const Forecast *forecast) {
  json_t *functions = json_array();
  FOR_EACH (SpeedUp, speed_up, forecast->speed_ups)
    json_array_append_new(functions, json_pack("{so so so}", "name", JsonText(speed_up->function),
                                               "self_seconds", JsonNumber(speed_up->seconds),
                                               "factor", JsonNumber(speed_up->factor)));
  const Prediction *prediction = &forecast->prediction;
  // clang-format off
  json_t *root = json_pack("{so so so so so so}",
                           "total_seconds", JsonNumber(forecast->profile->total_seconds),
                           "share", JsonNumber(prediction->share),
                           "predicted_seconds", JsonNumber(prediction->seconds_after),
                           "gain", JsonNumber(prediction->gain),
                           "ceiling", JsonNumber(prediction->ceiling),
                           "functions", functions);
  // clang-format on
  AppendJson(out, root, JSON_INDENT(2));
  g_string_append_c(out, '\n');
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

enum { OPTION_SPEED_UP = 256 };

static const struct argp_option option_table[] = {
    {"speed-up", OPTION_SPEED_UP, "FUNCTION[=FACTOR]", 0,
     "Divide this function's self time by FACTOR, or take it all away", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  GArray *speed_ups = state->input;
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
           "  atpos-prof amdahl naive.json --speed-up FindRelocAtPos FindSymbolAtPos=100",
};

int RunAmdahl(int argc, char **argv) {
  g_autoptr(GArray) speed_ups = NEW_GARRAY(SpeedUp);
  CommonOptions common = {.least_operands = 1, .most_operands = 1, .passes_on_the_rest = true};
  ParseOptions(&parser, argc, argv, speed_ups, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) profile = LoadOperand(&common, 0);
  g_autoptr(Totals) totals = SumProfile(profile);
  Forecast forecast = {profile, speed_ups, .colour = IsOutputColoured(&common)};
  g_autoptr(GError) error = NULL;
  if (!PredictGain(totals, &g_array_index(speed_ups, SpeedUp, 0), speed_ups->len,
                   &forecast.prediction, &error))
    return FinishWithError(&common, &error);
  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &forecast);
  return FinishWithOutput(&common, output);
}
