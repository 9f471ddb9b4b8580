#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/job/build.hpp"

namespace muster {

struct VolcanoJob {
  // The reaction to each of Volcano's events, of which "*" stands for all.
  using Policies = std::map<std::string, LossAction>;

  struct Task {
    // The task's name as it was written, whereas the role's name is in lower case.
    std::string name;
    Role role;
    std::optional<int> min_available;
    Policies policies;
    std::vector<std::string> depends_on;
    Origin origin;
    // From its partitionPolicy.
    std::optional<SubGroupPolicy> partitions;
  };

  Origin origin;
  std::vector<Task> tasks;
  std::optional<int> min_available;
  Origin min_available_origin;
  Policies policies;
  std::optional<NetworkTopology> topology;
};

// Throws InputError for a job that Volcano's webhook would refuse.
[[nodiscard]] BuiltJob build_volcano_job(const VolcanoJob& job);

}  // namespace muster
