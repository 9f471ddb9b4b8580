#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/fit/statistic.hpp"
#include "base/quantity.hpp"

namespace muster {

// What a job asks of a cluster.
struct JobSize {
  int pods = 0;
  ResourceList requests;
};

struct TimedJob {
  Millis submitted = 0;
  Millis runtime = 0;
  const JobSize* size = nullptr;
};

// Statistics of the jobs that arrived within `span` of time 0, with each value in `recorded`. The
// list and its order do not depend on the jobs. `week_time` is how long after Monday 00:00 time 0
// is.
[[nodiscard]] std::vector<FitStatistic> statistics_of_load(std::span<const TimedJob> jobs,
                                                           Millis span, Millis week_time,
                                                           const std::set<std::string>& resources);

// The amount in CPUs, GiB or devices.
[[nodiscard]] double plain_amount(const ResourceList& list, const std::string& resource);

}  // namespace muster
