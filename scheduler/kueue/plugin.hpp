#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::kueue {

inline constexpr std::string_view kName = "kueue";
inline constexpr std::string_view kApiGroup = "kueue.x-k8s.io";
inline constexpr std::string_view kKeyPrefix = "kueue.x-k8s.io/";
inline constexpr std::string_view kQueueLabel = "kueue.x-k8s.io/queue-name";
inline constexpr std::string_view kPriorityLabel = "kueue.x-k8s.io/priority-class";
// These two tie a pod to its Workload. The second is for plain pods, which have no job object.
inline constexpr std::string_view kWorkloadKey = "kueue.x-k8s.io/workload";
inline constexpr std::string_view kPodGroupKey = "kueue.x-k8s.io/pod-group-name";

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerInitializer& initializer();
[[nodiscard]] const SchedulerExplainer& explainer();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::kueue
