#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

// Volcano's SubJob: the pods of a group that one subGroupPolicy puts together, or those that none
// selects.
struct SubGroup {
  // The position of the policy, or -1, and the pods' values of its matchLabelKeys.
  using Key = std::pair<int, std::string>;

  Key key{-1, ""};
  // The first of those values as a number, or else 0.
  std::int64_t index = 0;
  int minimum = 1;
  std::optional<TierLimit> limit;
  std::vector<PodId> pods;
  // Those that had succeeded in a dump, and so are not in `pods`.
  int succeeded = 0;

  [[nodiscard]] int size() const { return static_cast<int>(pods.size()) + succeeded; }
  // As for a whole group, pending best-effort pods count.
  [[nodiscard]] int placed(const Cluster& cluster) const;
  [[nodiscard]] int placed_or_pipelined(const Cluster& cluster) const;
};

// The first of the group's policies that selects pods of the class, or -1.
[[nodiscard]] int policy_of(const GroupDetails& details, const PodClass& cls);
// That of the subgroup which such a pod is in.
[[nodiscard]] std::optional<TierLimit> limit_of(const GroupDetails& details, const PodClass& cls);

// In order of key. A group without policies has one.
[[nodiscard]] std::vector<SubGroup> subgroups_of(const Cluster& cluster, GroupId group);

// Whether the group or one of its subgroups has a networkTopology.
[[nodiscard]] bool has_topology(const Cluster& cluster, GroupId group);

}  // namespace muster::volcano
