#pragma once

#include "document/value.hpp"
#include "models/cloud/autoscaling.hpp"

namespace muster {

// The name of the ConfigMap that the priority expander reads.
inline constexpr std::string_view kPriorityExpanderConfig = "cluster-autoscaler-priority-expander";

// The scenario's `clusterAutoscaler`, whose keys are the real flags in camel case.
[[nodiscard]] ClusterAutoscalerSettings read_cluster_autoscaler(const Value& value, Notes& notes);

}  // namespace muster
