#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "scheduler/kube/placement/node_filter.hpp"

namespace muster::kube {

// The criteria of kube-scheduler's pickOneNodeForPreemption, in order. The node with the lowest
// cost is chosen.
struct PreemptionCost {
  int budget_violations = 0;
  std::int32_t highest_priority = 0;
  // Each victim adds 2^31 too, so fewer victims come first.
  std::int64_t priority_sum = 0;
  // The negated start time of the oldest victim of the highest priority.
  Millis age = 0;

  auto operator<=>(const PreemptionCost&) const = default;
};

struct Victims {
  // The most important first. Empty if eviction would not help.
  std::vector<PodId> pods;
  PreemptionCost cost;
  // The filter that would still fail with every pod of lower priority gone. Empty if the node has
  // no such pods.
  Rejection obstacle;
};

// The disruptionsAllowed of each PodDisruptionBudget.
[[nodiscard]] std::vector<int> disruptions_allowed(const Cluster& cluster);

// The pods to evict from `node`: all of lower priority, except those that can be reprieved.
[[nodiscard]] Victims victims_on(NodeId node, NodeFilter& filter, const std::vector<int>& allowed,
                                 const Cluster& cluster);

}  // namespace muster::kube
