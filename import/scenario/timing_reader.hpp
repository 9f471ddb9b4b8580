#pragma once

#include "base/distribution.hpp"
#include "document/value.hpp"
#include "models/job/arrivals.hpp"

namespace muster {

// A duration, or {exponential: MEAN}, {lognormal: {median, p95, min}}, {uniform: {min, max}},
// {weibull: {scale, shape}} or {empirical: [DURATION, ...]}.
[[nodiscard]] Distribution as_distribution(const Value& value);

// Reads `arrivals`, `start` and `count` of a workload. `epoch` is the date of time 0.
[[nodiscard]] Arrivals read_arrivals(const Value& workload, Millis epoch);

}  // namespace muster
