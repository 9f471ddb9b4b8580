#pragma once

#include <map>
#include <optional>
#include <string>

#include "scheduler/core/plugin.hpp"

namespace muster::kube_gang {

// Records that some pod names a native Kubernetes PodGroup, so kube-scheduler must have the feature
// gates for those.
struct FeatureGates {
  bool are_on = false;
};

// The PodGroups of scheduling.k8s.io/v1beta1, which Kubernetes 1.37 brought.
struct BetaGroups {
  struct Priority {
    std::string class_name;
    // The API server fills it in from the class.
    std::optional<std::int32_t> value;
    Origin origin;
  };

  // By NAMESPACE/NAME.
  std::map<std::string, Priority> priorities;
};

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::kube_gang
