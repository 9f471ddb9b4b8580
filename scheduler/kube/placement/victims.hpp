#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "scheduler/kube/placement/node_filter.hpp"

namespace muster::kube {

// How much a set of victims hurts. kube-scheduler takes the node with the least.
struct Harm {
  int budget_violations = 0;
  std::int32_t highest_priority = 0;
  // Each victim adds 2^31 too, so fewer victims come first.
  std::int64_t priority_sum = 0;
  // Minus the start of the oldest victim of the highest priority.
  Millis age = 0;

  auto operator<=>(const Harm&) const = default;
};

struct Victims {
  // The most important first. Empty if eviction would not help.
  std::vector<PodId> pods;
  Harm harm;
  // What would still be in the way with every lesser pod gone, if there are any.
  Rejection obstacle;
};

// How many more pods each disruption budget lets go.
[[nodiscard]] std::vector<int> allowances(const Cluster& cluster);

// The pods to evict from `node`: all of lower priority, less those that can be put back.
[[nodiscard]] Victims victims_on(NodeId node, NodeFilter& filter, const std::vector<int>& allowed,
                                 const Cluster& cluster);

}  // namespace muster::kube
