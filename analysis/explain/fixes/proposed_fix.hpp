#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include "models/scenario/scenario.hpp"

namespace muster {

// A change to the scenario that might help a subject. `explain` offers it only after trying it.
struct ProposedFix {
  // What the subject must get for the change to count as working.
  enum class Goal : std::uint8_t { kAllPods, kAllPodsByPreempting, kMinimum };

  std::string description;
  std::function<void(Scenario&)> apply;
  // Changes of one batch cannot help each other's subjects, so one re-run can try them all. A
  // change that is in none is applied once for all subjects with its description.
  std::string batch;
  Goal goal = Goal::kAllPods;
  // For a change that adds some number of nodes: the same change with another number.
  std::function<ProposedFix(int)> with_count;
};

// The batch of the changes that edit only their own job.
inline constexpr std::string_view kJobEdits = "job";

// The workload of that name. Requires: the scenario has it.
[[nodiscard]] inline Workload& workload_named(const std::string& name, Scenario& scenario) {
  const auto own = std::ranges::find(scenario.workloads, name, &Workload::name);
  return own != scenario.workloads.end()
             ? *own
             : *std::ranges::find(scenario.background, name, &Workload::name);
}

}  // namespace muster
