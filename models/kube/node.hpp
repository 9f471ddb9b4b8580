#pragma once

#include <algorithm>
#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/quantity.hpp"
#include "models/cloud/failures.hpp"
#include "models/cloud/market.hpp"
#include "models/cloud/provider.hpp"
#include "models/kube/devices.hpp"
#include "models/kube/selector.hpp"
#include "models/kube/taint.hpp"

namespace muster {

inline constexpr int kDefaultPodLimit = 110;
// Results list all Node objects under this name.
inline constexpr std::string_view kNodeObjectsPool = "nodes";

// What tolerations, selectors and affinity see of a node. A pool's nodes are of one kind.
struct NodeKind {
  // Empty for a pool's nodes, which no pod can ask for by name.
  std::string name;
  Labels labels;
  std::vector<Taint> taints;
  bool cordoned = false;

  auto operator<=>(const NodeKind&) const = default;
};

// A label that parts a pool's nodes, in order, into domains such as racks.
struct TopologyLevel {
  std::string label;
  // The size of each domain in turn. The last size holds for all further domains.
  std::vector<int> nodes;
  // The label's value in each domain in turn. Further domains get names of their own.
  std::vector<std::string> values;
};

// Identical nodes. A Node object among the inputs is a pool of one. Each instance type, zone and
// capacity type that a Karpenter NodePool allows is a pool under that NodePool's name, and each
// rack of a pool that has a topology is a pool under that pool's name.
struct NodePool {
  std::string name;
  Origin origin;
  // The pool starts with this many nodes, and is never scaled below that.
  int count = 0;
  ResourceList allocatable;
  NodeKind kind;
  std::optional<double> price_per_hour;
  Millis provision_delay = 2 * kMinute;
  // The most nodes that an autoscaler may give it. Nothing if it is held at `count`.
  std::optional<int> max;

  Provider provider = Provider::kNone;
  // Before the kubelet's reservations. Empty if that is not known.
  ResourceList capacity;
  bool spot = false;
  // Null if the pool's nodes are never lost and always available. Only spot nodes are ever
  // reclaimed.
  std::shared_ptr<const Market> market;
  // Null if its hardware never fails.
  std::shared_ptr<const FailureModel> failures;
  // The warning before a spot node is reclaimed. The default is the provider's.
  std::optional<Millis> notice;
  // The instance type's band of AWS's Spot Advisor, from 0 (under 5% a month) to 4 (over 20%).
  std::optional<int> interruption_range;
  // The nodes that are paid for even while they do not exist.
  int committed = 0;
  // For Cluster Autoscaler's priority expander.
  std::optional<int> priority;
  // An index into KarpenterSettings::pools.
  std::optional<std::size_t> karpenter_pool;
  // For an offering: whether Karpenter launches it only if no other will do, and the allocatable
  // memory that Karpenter expects of a type that it has not seen yet.
  bool is_exotic = false;
  std::optional<Quantity> expected_memory;
  // For a rack: its pool's levels from the widest down, and the nodes in the racks before it.
  std::shared_ptr<const std::vector<TopologyLevel>> topology;
  int nodes_before = 0;
  // What each node of a scenario's pool publishes. A Node object has ResourceSlices instead.
  std::vector<DeviceGroup> devices;

  // Whether it is said to be spot, or has a provider's spot label.
  [[nodiscard]] bool is_spot() const { return spot || has_spot_label(kind.labels); }
  [[nodiscard]] int most_nodes() const { return max.value_or(count); }
  [[nodiscard]] bool loses_nodes() const { return market && market->takes_nodes() && is_spot(); }
  // Whether a node that fails is repaired while the pool has this size, and not replaced.
  [[nodiscard]] bool repairs_nodes_at(int size) const {
    return !max || size <= std::max(count, committed);
  }
  // Whose rules a spot notice follows. A pool with no instance type may show that by a label.
  [[nodiscard]] Provider spot_provider() const {
    return provider != Provider::kNone ? provider : provider_of_spot_label(kind.labels);
  }
  [[nodiscard]] Millis notice_period() const {
    return notice.value_or(usual_notice(spot_provider()));
  }
  // Empty if the nodes lack the label.
  [[nodiscard]] std::string label(std::string_view key) const {
    const auto found = kind.labels.find(key);
    return found == kind.labels.end() ? "" : found->second;
  }
};

}  // namespace muster
