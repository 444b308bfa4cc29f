// A curve's miss is the sum of its squared distances from the points, each in standard errors. Of
// two curves, the one whose miss is larger by 4, or two standard errors, is ruled out.
#include "profiles/growth/fit.h"

#include <glib.h>
#include <math.h>

enum { MOST_POINTS = 4 };

#define RULED_OUT 4.0
#define STEEP_SLOPE 4.0

// No real cost keeps to a formula, but strays from it by about this fraction.
#define STRAY_OF_TIME 0.03
#define STRAY_OF_COUNT 0.01

typedef struct {
  size_t count;
  double x[MOST_POINTS]; // the size, as a fraction of the largest
  double cost[MOST_POINTS];
  double error[MOST_POINTS]; // standard
} Data;

typedef struct {
  double base, scale, power, miss;
} Curve;

// A count of k samples is off by about the square root of k (Poisson's law).
static double ErrorOf(GrowthPoint point) {
  double stray = point.noise + point.sample_cost > 0 ? STRAY_OF_TIME : STRAY_OF_COUNT;
  return hypot(point.cost * hypot(point.noise, stray),
               sqrt(point.sample_cost * (point.cost + point.sample_cost)));
}

// Least squares for cost = base * x^base_power + scale * x^power. There is no base if `base_power`
// is NAN, or if either part would be negative.
static Curve FitPower(const Data *data, double base_power, double power) {
  double uu = 0, uv = 0, vv = 0, uy = 0, vy = 0, yy = 0; // sums of products
  for (size_t i = 0; i < data->count; i++) {
    double u = pow(data->x[i], base_power) / data->error[i];
    double v = pow(data->x[i], power) / data->error[i];
    double y = data->cost[i] / data->error[i];
    uu += u * u, uv += u * v, vv += v * v;
    uy += u * y, vy += v * y, yy += y * y;
  }
  double base = (uy * vv - vy * uv) / (uu * vv - uv * uv);
  double scale = (vy - base * uv) / vv;
  if (power > base_power && base > 0 && scale > 0)
    return (Curve){base, scale, power, yy - base * uy - scale * vy};
  return (Curve){0, vy / vv, power, yy - vy * vy / vv};
}

// Tries powers from -1 on, until the curve is so steep that only the largest size has any cost.
// Returns the best, and the range of those that miss by no more than `most_miss`.
static Curve TryPowers(const Data *data, double base_power, double most_miss, Guess *range) {
  const double no_cost = 1e-12;
  Curve best = {.miss = INFINITY};
  *range = (Guess){NAN, NAN, NAN};
  Curve curve = best;
  for (int64_t hundredths = -100; pow(data->x[data->count - 2], curve.power) > no_cost;
       hundredths += MAX(1, hundredths / 1000)) {
    curve = FitPower(data, base_power, (double)hundredths / 100);
    best = curve.miss < best.miss ? curve : best;
    if (curve.miss <= most_miss)
      *range = (Guess){best.power, fmin(range->low, curve.power), curve.power};
  }
  range->high = curve.miss <= most_miss ? INFINITY : range->high;
  return best;
}

// On log-log axes, from the point before this one.
static double SlopeAt(const Data *data, size_t i) {
  return log(data->cost[i] / data->cost[i - 1]) / log(data->x[i] / data->x[i - 1]);
}

// A power has one slope at all sizes, while the slope of 2^n is in proportion to n. A fading
// start-up cost makes a slope rise too, so only one that is already steep counts.
static bool IsExplosive(const Data *data) {
  size_t last = data->count - 1;
  if (data->count < 3 || data->cost[last - 2] <= 0)
    return false;
  double before = SlopeAt(data, last - 1);
  double after = SlopeAt(data, last);
  double step = -log(data->x[last - 1]);
  double size_factor = sqrt(1 / data->x[last - 2]);
  double error = 2 * data->error[last - 2] / data->cost[last - 2] / step;
  return before > STEEP_SLOPE / 2 && after > STEEP_SLOPE && after - before > 2 * error &&
         after / before > pow(size_factor, 0.75);
}

// Counts can show a quadratic or a cubic that is a tenth of a function beside linear work, and far
// less beside a constant. It takes a curve that meets them to a hundredth of that part.
static bool FindExactPower(const Data *data, GrowthFit *fit) {
  const double least_shares[] = {0.002, 0.1}; // by the power of the other work
  for (int power = 2; power <= 3 && data->count >= 3; power++)
    for (int base_power = 0; base_power <= 1; base_power++) {
      Curve curve = FitPower(data, base_power, power);
      double share = curve.scale / data->cost[data->count - 1];
      if (share > least_shares[base_power] && sqrt(fmax(curve.miss, 0)) < fmin(share, 0.1)) {
        *fit = (GrowthFit){
            {power, power, power}, fit->size, curve.base, curve.scale, .base_power = base_power};
        return true;
      }
    }
  return false;
}

static void FindPower(const Data *data, GrowthFit *fit) {
  Guess *exponent = &fit->exponent;
  Curve plain = TryPowers(data, NAN, 0, exponent);
  Curve based = TryPowers(data, 0, 0, exponent);
  bool has_base = data->count >= 3 && based.miss + RULED_OUT < plain.miss;
  double base_power = has_base ? 0 : NAN;

  // If even the best curve misses, the points are less exact than they claim, by that much.
  double miss = has_base ? based.miss : plain.miss;
  TryPowers(data, base_power, miss + RULED_OUT * fmax(1, miss / (double)(data->count - 1)),
            exponent);

  bool says_little = exponent->high - exponent->low > fmax(2, exponent->low);

  // A base and a steep power also fit a cost that merely takes a step, as a table does that
  // doubles.
  if (has_base)
    exponent->low = fmin(exponent->low, SlopeAt(data, data->count - 1));

  // Points that say next to nothing must not predict an explosion.
  if (says_little)
    exponent->value = CLAMP(1, exponent->low, exponent->high);
  Curve curve = FitPower(data, base_power, exponent->value);
  fit->base = curve.base;
  fit->scale = curve.scale;
}

// One steep step says nothing of the next: the cost may go on like that, or level off. A steep part
// that was there all along would have bent the curve before, from a constant or a straight line.
static void FindLeap(const Data *data, GrowthFit *fit) {
  const double beyond_n_log_n = 1.5;
  size_t last = data->count - 1;
  double before = SlopeAt(data, last - 1);
  double after = SlopeAt(data, last);
  double bend = fabs(before - (last >= 3 ? SlopeAt(data, last - 2) : round(before)));
  if (before < beyond_n_log_n && after > beyond_n_log_n &&
      (after > STEEP_SLOPE || bend < (after - before) / 10))
    *fit = (GrowthFit){
        {after, before, INFINITY}, fit->size, .scale = data->cost[last], .is_leap = true};
}

GrowthFit FitGrowth(const GrowthPoint *points, size_t count) {
  GrowthFit fit = {.exponent = {NAN, NAN, NAN}, .size = count > 0 ? points[count - 1].size : NAN};
  Data data = {0};
  double sum = 0;
  bool is_exact = true;
  for (size_t i = count - MIN(count, MOST_POINTS); i < count; i++) {
    if (!(ErrorOf(points[i]) > 0))
      continue;
    data.x[data.count] = points[i].size / fit.size;
    data.cost[data.count] = points[i].cost;
    data.error[data.count++] = ErrorOf(points[i]);
    sum += points[i].cost;
    is_exact &= points[i].noise + points[i].sample_cost == 0;
  }
  if (data.count < 2 || sum == 0 || !(data.x[data.count - 2] < 1))
    return fit;
  if (IsExplosive(&data)) {
    double slope = SlopeAt(&data, data.count - 1);
    fit.exponent = (Guess){slope, slope, INFINITY};
    fit.scale = data.cost[data.count - 1];
    fit.is_explosive = true;
  } else if (!is_exact || !FindExactPower(&data, &fit)) {
    FindPower(&data, &fit);
    if (is_exact && data.count >= 3)
      FindLeap(&data, &fit);
  }
  return fit;
}

double CostAt(const GrowthFit *fit, double size, double exponent) {
  double x = size / fit->size;
  return isnan(exponent) ? 0 : fit->base * pow(x, fit->base_power) + fit->scale * pow(x, exponent);
}
