#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::kube_gang {

// Records that some pod names a native Kubernetes PodGroup, so kube-scheduler must have the feature
// gates for those.
struct FeatureGates {
  bool are_on = false;
};

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::kube_gang
