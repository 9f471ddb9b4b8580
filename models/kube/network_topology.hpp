#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "models/kube/selector.hpp"

namespace muster {

// A PodGroup's networkTopology: the highest tier of the network that its pods may span.
struct NetworkTopology {
  bool is_hard = true;
  // At most one of these is given.
  std::optional<int> highest_tier;
  std::string highest_tier_name;

  auto operator<=>(const NetworkTopology&) const = default;
};

// An entry of a PodGroup's subGroupPolicy. The pods that it selects, and that agree on the values
// of `label_keys`, are one subgroup.
struct SubGroupPolicy {
  std::string name;
  // The pods that a subgroup needs, and the subgroups that the job needs.
  int size = 1;
  int min_subgroups = 0;
  LabelSelector selector;
  std::vector<std::string> label_keys;
  std::optional<NetworkTopology> topology;

  auto operator<=>(const SubGroupPolicy&) const = default;
};

// How a PodGroup's pods must lie in the network.
struct GroupLayout {
  std::optional<NetworkTopology> topology;
  std::vector<SubGroupPolicy> subgroups;

  [[nodiscard]] bool empty() const { return !topology && subgroups.empty(); }
  // Those of the whole group and of its subgroups.
  [[nodiscard]] std::vector<NetworkTopology> topologies() const {
    std::vector<NetworkTopology> all;
    if (topology) all.push_back(*topology);
    for (const SubGroupPolicy& each : subgroups) {
      if (each.topology) all.push_back(*each.topology);
    }
    return all;
  }
  auto operator<=>(const GroupLayout&) const = default;
};

}  // namespace muster
