// Weighs every curve against the points, and keeps a few hundred that stand for all the weight.
//
// A count of k samples is off by about the square root of k (Poisson's law). Other noise makes a
// point as uncertain as a smaller count would be: with 10% of noise, no number of samples is worth
// more than 100. So each point becomes the count that it is worth, and one formula serves all.
#include "profiles/growth/fit.h"

#include <math.h>
#include <stdlib.h>

#include "profiles/growth/curves.h"
#include "profiles/support/arrays.h"

// No real cost keeps to a formula. At each size, its growing part strays by about this fraction.
#define STRAY 0.03
#define LEAST_NOISE 0.004

enum { DRAWS = 400, DRAWS_IN_TAIL = DRAWS / 40 };

typedef struct {
  Curve curve;
  double scale; // the cost is the curve times this
} Draw;

struct GrowthFit {
  double largest_size;
  Span span;
  double exponent_weights[POWER_COUNT];
  double noisy_weight; // of the curves whose `is_noisy` is set
  Draw draws[DRAWS];   // equally likely, in random order
};

// One point, while the curves are tried.
typedef struct {
  GrowthPoint point;
  double x;
  double raised;   // x^power, for the curve at hand
  double height;   // of that curve
  double exposure; // the count that one unit of cost is worth
} Term;

// How one curve does.
typedef struct {
  double scale;     // the best one
  double count;     // that all the points are worth
  double deviance;  // about the sum of the squared misses, each in standard errors
  double sharpness; // the log of how narrowly the curve foretold the points
  bool is_noisy;    // at some size, the noise is more than the cost would stray from this curve
  double weight;
} Score;

static Score ScoreCurve(const Curve *curve, Span span, GArray *terms) {
  Score score = {0};
  double expected = 0;
  FOR_EACH (Term, term, terms) {
    double growing = GrowingPart(curve, span, term->x, term->raised);
    term->height = curve->start_up + growing;
    double stray = STRAY * growing / term->height;

    // Both are variances, divided by the cost.
    double measuring = term->point.sample_cost + term->point.cost * pow(term->point.noise, 2);
    double straying = term->point.cost * pow(stray, 2);
    score.is_noisy |= measuring > straying;
    term->exposure = 1 / (measuring + straying);
    score.count += term->exposure * term->point.cost;
    expected += term->exposure * term->height;
  }
  score.scale = score.count / expected;
  FOR_EACH (Term, term, terms) {
    double cost = term->point.cost;
    if (cost > 0)
      score.deviance += 2 * term->exposure * cost * log(cost / (score.scale * term->height));
    score.sharpness += log(term->exposure) / 2;
  }
  score.sharpness -= log(score.count) / 2;
  return score;
}

// Returns a Score for each curve. The weights add up to 1.
static Score *WeighCurves(const GArray *curves, Span span, GArray *terms) {
  const Curve *curve = (const Curve *)(void *)curves->data;
  Score *scores = NEW_ZEROED(Score, curves->len);
  const Score *best = scores;
  for (guint i = 0; i < curves->len; i++) {
    if (i == 0 || curve[i].power != curve[i - 1].power)
      FOR_EACH (Term, term, terms)
        term->raised = pow(term->x, curve[i].power);
    scores[i] = ScoreCurve(&curve[i], span, terms);
    if (scores[i].deviance < best->deviance)
      best = &scores[i];
  }

  // If even the best curve misses, the points are less exact than they claim, by that much.
  double dispersion = fmax(1, best->deviance / fmax(1, terms->len - 2.0));
  double total = 0;
  for (guint i = 0; i < curves->len; i++) {
    double miss = (scores[i].deviance - best->deviance) / dispersion;
    scores[i].weight = curve[i].chance * exp(scores[i].sharpness - best->sharpness - miss / 2);
    scores[i].count /= dispersion;
    total += scores[i].weight;
  }
  for (guint i = 0; i < curves->len; i++)
    scores[i].weight /= total;
  return scores;
}

// A curve stands for all powers up to half a step away, and its scale is as uncertain as its count.
static Draw DrawNear(const Curve *curve, const Score *score, GRand *random) {
  double radius = sqrt(-2 * log(1 - g_rand_double(random)));
  double normal = radius * cos(2 * M_PI * g_rand_double(random)); // Box and Muller's method
  Draw draw = {*curve, score->scale * exp(normal / sqrt(fmax(1, score->count)))};
  draw.curve.power += POWER_STEP * (g_rand_double(random) - 0.5);
  return draw;
}

// Takes a curve at every DRAWS-th of the weight, and shuffles it into the draws. The seed comes
// from the points, so that different costs are shuffled differently and their errors add up fairly.
static void KeepDraws(GrowthFit *fit, const GArray *curves, const Score *scores) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_double_hash(&scores[0].scale));
  double passed = 0;
  int kept = 0;
  for (guint i = 0; i < curves->len; i++) {
    const Curve *curve = &g_array_index(curves, Curve, i);
    fit->exponent_weights[lround((ExponentOfCurve(curve) - LEAST_POWER) / POWER_STEP)] +=
        scores[i].weight;
    fit->noisy_weight += scores[i].is_noisy ? scores[i].weight : 0;
    for (passed += scores[i].weight; kept < DRAWS && (kept + 0.5) / DRAWS < passed; kept++) {
      int place = g_rand_int_range(random, 0, kept + 1);
      fit->draws[kept] = fit->draws[place];
      fit->draws[place] = DrawNear(curve, &scores[i], random);
    }
  }
}

GrowthFit *FitGrowth(const GrowthPoint *points, size_t count) {
  g_autoptr(GArray) terms = NEW_GARRAY(Term);
  double largest_size = 0;
  bool has_cost = false;
  for (size_t i = 0; i < count; i++) {
    Term term = {.point = points[i]};
    if (!(term.point.size > 0 && term.point.cost + term.point.sample_cost > 0))
      continue;
    term.point.noise = fmax(term.point.noise, LEAST_NOISE);
    g_array_append_val(terms, term);
    largest_size = fmax(largest_size, term.point.size);
    has_cost |= term.point.cost > 0;
  }
  Span span = {.smallest = 1};
  FOR_EACH (Term, term, terms) {
    term->x = term->point.size / largest_size;
    span.smallest = fmin(span.smallest, term->x);
    if (term->x < 1)
      span.second_largest = fmax(span.second_largest, term->x);
  }
  if (!has_cost || span.smallest == 1)
    return NULL;

  g_autoptr(GArray) curves = ListCurves(span);
  g_autofree Score *scores = WeighCurves(curves, span, terms);
  GrowthFit *fit = NEW_ZEROED(GrowthFit, 1);
  fit->largest_size = largest_size;
  fit->span = span;
  KeepDraws(fit, curves, scores);
  return fit;
}

void FreeGrowthFit(GrowthFit *fit) {
  g_free(fit);
}

static int CompareNumbers(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

// The value is the mean of the middle half. Like a median it ignores an unlikely explanation, but
// it lies between two likely ones, where a median would jump from one to the other.
static Guess Summarise(double values[DRAWS]) {
  qsort(values, DRAWS, sizeof *values, CompareNumbers);
  double sum = 0;
  for (int i = DRAWS / 4; i < DRAWS - DRAWS / 4; i++)
    sum += values[i];
  return (Guess){2 * sum / DRAWS, values[DRAWS_IN_TAIL - 1], values[DRAWS - DRAWS_IN_TAIL]};
}

Guess GuessExponent(const GrowthFit *fit) {
  double exponents[DRAWS];
  for (int i = 0; i < DRAWS; i++)
    exponents[i] = ExponentOfCurve(&fit->draws[i].curve);
  return Summarise(exponents);
}

double ChanceOfExponentOver(const GrowthFit *fit, double limit) {
  double chance = 0;
  for (int step = 0; step < POWER_COUNT; step++) {
    double share_over = (LEAST_POWER + step * POWER_STEP - limit) / POWER_STEP + 0.5;
    chance += fit->exponent_weights[step] * CLAMP(share_over, 0, 1);
  }
  return chance;
}

bool WouldRepeatsHelp(const GrowthFit *fit) {
  return fit->noisy_weight > 0.05;
}

Guess GuessCost(const GrowthFit *const *fits, size_t count, double size) {
  double sums[DRAWS] = {0};
  double value = 0;
  for (size_t i = 0; i < count; i++) {
    double x = size / fits[i]->largest_size;
    double logs[DRAWS];
    for (int j = 0; j < DRAWS; j++) {
      const Curve *curve = &fits[i]->draws[j].curve;
      double growing = GrowingPart(curve, fits[i]->span, x, pow(x, curve->power));
      double cost = fits[i]->draws[j].scale * (curve->start_up + growing);
      sums[j] += cost;
      logs[j] = log(cost);
    }
    value += exp(Summarise(logs).value);
  }
  Guess sum = Summarise(sums);
  return (Guess){value, fmin(sum.low, value), fmax(sum.high, value)};
}

double FitExponent(const double *sizes, const double *costs, size_t count) {
  g_autofree GrowthPoint *points = NEW_ZEROED(GrowthPoint, count);
  for (size_t i = 0; i < count; i++)
    points[i] = (GrowthPoint){.size = sizes[i], .cost = costs[i]};
  g_autoptr(GrowthFit) fit = FitGrowth(points, count);
  return fit != NULL ? GuessExponent(fit).value : NAN;
}
