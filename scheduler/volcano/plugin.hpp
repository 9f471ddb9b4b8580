#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::volcano {

inline constexpr std::string_view kName = "volcano";
inline constexpr std::string_view kPodGroupApi = "scheduling.volcano.sh/v1beta1";
// The annotations that give a pod its PodGroup, and its task in a Volcano Job.
inline constexpr std::string_view kGroupKey = "scheduling.k8s.io/group-name";
inline constexpr std::string_view kTaskKey = "volcano.sh/task-spec";
// The label that gives such a pod its partition.
inline constexpr std::string_view kPartitionKey = "volcano.sh/partition-id";
inline constexpr std::string_view kConfigKey = "volcano-scheduler.conf";

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerInitializer& initializer();
[[nodiscard]] const SchedulerExplainer& explainer();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::volcano
