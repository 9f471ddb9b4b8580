#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "models/cloud/provider.hpp"
#include "models/diagnostics.hpp"
#include "models/distribution.hpp"
#include "models/quantity.hpp"
#include "models/selector.hpp"
#include "models/taint.hpp"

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

struct SpotModel {
  // From ready to lost.
  Distribution lifetime;
  Millis notice = 2 * kMinute;
};

// Identical nodes, held at a fixed number. A Node object among the inputs is a pool of one.
struct NodePool {
  std::string name;
  Origin origin;
  int count = 0;
  ResourceList allocatable;
  NodeKind kind;
  std::optional<double> price_per_hour;
  Millis provision_delay = 2 * kMinute;
  std::optional<SpotModel> spot;
  // The most nodes that an autoscaler may give it. Nothing if it is held at `count`.
  std::optional<int> max;

  // Whether it has a loss model or a provider's spot label.
  [[nodiscard]] bool is_spot() const { return spot || has_spot_label(kind.labels); }
  [[nodiscard]] int most_nodes() const { return max.value_or(count); }
};

}  // namespace muster
