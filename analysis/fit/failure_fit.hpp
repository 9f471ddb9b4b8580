#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/fit/statistic.hpp"
#include "models/cloud/failures.hpp"

namespace muster {

// A model of node failures, and how it compares with the log that it was fitted to.
struct FittedFailureModel {
  // What was read, as "12 outages of 64 nodes over 30d".
  std::string subject;
  FailureModel model;
  // The 95% interval of the mtbf, if faults are independent.
  Millis least_mtbf = 0;
  Millis most_mtbf = 0;
  std::vector<FitStatistic> statistics;
  Notes notes;
};

// `nodes` is the size of the fleet that the log covers, or 0 if that was not given. The model's
// statistics are measured on a simulated pool. Throws InputError.
[[nodiscard]] FittedFailureModel fit_failures(std::vector<Incident> incidents, int nodes,
                                              std::uint64_t seed, const Origin& origin);

}  // namespace muster
