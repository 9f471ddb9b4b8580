#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::kube_gang {

// Some pod names a PodGroup of Kubernetes' own, so kube-scheduler must have the feature gates for
// it.
struct FeatureGates {
  bool are_on = false;
};

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::kube_gang
