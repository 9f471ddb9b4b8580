#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::yunikorn {

inline constexpr std::string_view kName = "yunikorn";
inline constexpr std::string_view kKeyPrefix = "yunikorn.apache.org/";
inline constexpr std::string_view kQueueLabel = "yunikorn.apache.org/queue";
inline constexpr std::string_view kTaskGroupsKey = "yunikorn.apache.org/task-groups";
inline constexpr std::string_view kTaskGroupNameKey = "yunikorn.apache.org/task-group-name";
inline constexpr std::string_view kPlaceholderKey = "yunikorn.apache.org/placeholder";
inline constexpr std::string_view kGangPolicyKey = "yunikorn.apache.org/schedulingPolicyParameters";
inline constexpr std::string_view kApplicationIdLabel = "applicationId";
inline constexpr std::string_view kConfigKey = "queues.yaml";
// The rule of `check` for placeholders that no pod can take over.
inline constexpr std::string_view kPlaceholderRule = "placeholder-mismatch";

// The application that a pod names, or else "".
[[nodiscard]] std::string application_id(const PodTemplate& pod);

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerInitializer& initializer();
[[nodiscard]] const SchedulerExplainer& explainer();
[[nodiscard]] const SchedulerRenderer& renderer();

}  // namespace muster::yunikorn
