#include "planner/search/sequential.hpp"

#include <algorithm>
#include <cmath>

namespace muster::planning {
namespace {

// The chance of abandoning a point whose slack is exactly the minimum effect size.
constexpr double kTypeTwoError = 0.05;
// A rare outlier raises the standard deviation as much as the mean, and would keep the test
// undecided for hundreds of runs. So for a mean past its bound, the deviation is capped at this
// multiple of the bound.
constexpr double kDeviationCap = 0.7;

// Requires: `deviation` is above 0.
double log_likelihood_ratio(const ObjectiveMetric& metric, double deviation,
                            double min_effect_size) {
  const auto runs = static_cast<double>(metric.estimate.sample.size());
  return runs * min_effect_size * (metric.slack() / deviation - min_effect_size / 2);
}

// Waits are skewed, so a sample with a low mean also tends to have a low deviation. Without this
// inflation, exponential runs would prove a mean at its bound twice as often as is allowed.
double inflated_deviation(const SampleStatistics& sample) {
  return sample.deviation() * (1 + 3 / std::sqrt(static_cast<double>(sample.size())));
}

}  // namespace

bool is_proved(const ObjectiveMetric& metric, double confidence) {
  if (!metric.met(confidence)) return false;
  const double deviation = inflated_deviation(metric.estimate.sample);
  return deviation == 0 ||
         log_likelihood_ratio(metric, deviation, kMinEffectSize) >= -std::log(1 - confidence);
}

double futility(const ObjectiveMetric& metric, double min_effect_size) {
  if (!metric.unmeasured.empty()) return HUGE_VAL;
  const bool missed = metric.slack() < 0;
  double deviation = metric.estimate.sample.deviation();
  if (missed) deviation = std::min(deviation, kDeviationCap * std::abs(metric.objective.bound));
  if (deviation == 0) return missed ? HUGE_VAL : 0;
  return log_likelihood_ratio(metric, deviation, min_effect_size) / std::log(kTypeTwoError);
}

}  // namespace muster::planning
