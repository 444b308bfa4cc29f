// A curve is a plain power, or a power with one complication. All three complications bend a line
// on log-log axes upwards, but they foretell very different costs, so each must have its say.
//
// The chances below are judgement, not measurement. They decide while samples are few, which is why
// a few stray samples cannot make a quadratic. With some hundreds of samples the points decide.
#include "profiles/growth/curves.h"

#include <math.h>

#include "profiles/support/arrays.h"

// A bell curve of powers.
typedef struct {
  double chance;
  double centre;
  double width;
} Family;

static const Family families[] = {
    {0.14, 0, 0.08},    // constant
    {0.42, 1.03, 0.10}, // linear, and n log n
    {0.10, 1.25, 0.20}, // the same, ever more often out of the cache
    {0.13, 2.02, 0.12}, // quadratic
    {0.01, 3, 0.12},    // cubic
    {0.20, 1.3, 0.9},   // anything else
};

static double ChanceOfPower(double power) {
  double density = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
    double distance = (power - families[i].centre) / families[i].width;
    density += families[i].chance * exp(-distance * distance / 2) / families[i].width;
  }
  return density * POWER_STEP / sqrt(2 * M_PI);
}

// From a fifth of the growing part at the smallest size, to 12 times that part at the largest.
static void AddStartUp(Curve *curve, Span span, double amount) {
  double least = log(0.2) + curve->power * log(span.smallest);
  curve->start_up = exp(least + amount * (log(12) - least));
}

// Up to nine tenths of the cost at the largest size.
static void AddLinearPart(Curve *curve, Span span, double amount) {
  (void)span;
  double share = 0.9 * amount;
  curve->linear = share / (1 - share);
}

// The largest size alone has left a cache, and runs 1.1 to 2.5 times slower. Small steps are the
// more common.
static void AddCacheStep(Curve *curve, Span span, double amount) {
  (void)span;
  curve->cached = 1 / (1.1 + 1.4 * amount * amount);
}

typedef struct {
  void (*add)(Curve *curve, Span span, double amount); // `amount` is from 0 to 1
  double least_power, most_power;
  double chance; // compared with the plain power's
  int amounts;   // how many are tried
} Complication;

static const Complication complications[] = {
    {AddStartUp, 0.85, 3.5, 0.2, 64},
    {AddLinearPart, 1.95, 2.05, 2, 64},
    {AddCacheStep, 0.99, 3.5, 0.08, 16},
};

// Each power tries amounts that lie between those of its neighbours, so few of them cover the
// range.
static void AddComplicated(GArray *curves, Curve plain, Span span, const Complication *kind) {
  if (plain.power < kind->least_power || plain.power > kind->most_power)
    return;
  const double golden_ratio = 1.618033988749895;
  double offset = fmod(plain.power / POWER_STEP * golden_ratio, 1);
  for (int i = 0; i < kind->amounts; i++) {
    Curve curve = plain;
    curve.chance *= kind->chance / kind->amounts;
    kind->add(&curve, span, (i + offset) / kind->amounts);
    g_array_append_val(curves, curve);
  }
}

GArray *ListCurves(Span span) {
  GArray *curves = NEW_GARRAY(Curve);
  for (int step = 0; step < POWER_COUNT; step++) {
    double power = LEAST_POWER + step * POWER_STEP;
    Curve plain = {.power = power, .cached = 1, .chance = ChanceOfPower(power)};
    g_array_append_val(curves, plain);
    for (size_t i = 0; span.smallest < span.second_largest && i < G_N_ELEMENTS(complications); i++)
      AddComplicated(curves, plain, span, &complications[i]);
  }
  return curves;
}
