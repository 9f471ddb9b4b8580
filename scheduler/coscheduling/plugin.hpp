#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::coscheduling {

inline constexpr std::string_view kPodGroupLabel = "scheduling.x-k8s.io/pod-group";
inline constexpr std::string_view kPodGroupApi = "scheduling.x-k8s.io/v1alpha1";

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerInitializer& initializer();
[[nodiscard]] const SchedulerExplainer& explainer();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::coscheduling
