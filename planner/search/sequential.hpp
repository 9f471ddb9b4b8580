#pragma once

#include "planner/search/point_evaluation.hpp"

// Wald's sequential probability ratio test of whether a mean is within its bound. It may be
// consulted after every run: stopping as soon as it decides does not raise its error rate.
//
// The null hypothesis is that the mean is at the bound. The alternative is that the mean is inside
// the bound by an effect size, in standard deviations of one run.
namespace muster::planning {

// A point with less slack than this may be abandoned, although it is feasible.
inline constexpr double kMinEffectSize = 0.2;

// For a mean that is past its bound, the chance that this ever returns true is at most 1 -
// confidence, if runs are no more skewed than an exponential distribution.
[[nodiscard]] bool is_proved(const ObjectiveMetric& metric, double confidence);

// The evidence against a slack of `min_effect_size`. Values from disjoint seeds add up, and from 1
// on further runs are futile.
[[nodiscard]] double futility(const ObjectiveMetric& metric, double min_effect_size);

}  // namespace muster::planning
