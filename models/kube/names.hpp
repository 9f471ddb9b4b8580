#pragma once

#include <string_view>

// The schedulers' names in a scenario, and the labels and annotations by which jobs address them.
namespace muster {

inline constexpr std::string_view kVolcano = "volcano";
inline constexpr std::string_view kKueue = "kueue";
inline constexpr std::string_view kYuniKorn = "yunikorn";
inline constexpr std::string_view kCoscheduling = "coscheduling";
inline constexpr std::string_view kKubeGang = "kube-gang";

// What the Helm chart of scheduler-plugins calls its scheduler.
inline constexpr std::string_view kPluginsSchedulerName = "scheduler-plugins-scheduler";
inline constexpr std::string_view kCoschedulingApi = "scheduling.x-k8s.io/v1alpha1";
inline constexpr std::string_view kKubeGangApi = "scheduling.k8s.io/v1alpha2";
inline constexpr std::string_view kPodGroupLabel = "scheduling.x-k8s.io/pod-group";

inline constexpr std::string_view kKueuePrefix = "kueue.x-k8s.io/";
inline constexpr std::string_view kKueueQueueLabel = "kueue.x-k8s.io/queue-name";
inline constexpr std::string_view kKueuePriorityLabel = "kueue.x-k8s.io/priority-class";
inline constexpr std::string_view kKueueGroupLabel = "kueue.x-k8s.io/pod-group-name";
inline constexpr std::string_view kKueueGate = "kueue.x-k8s.io/admission";

inline constexpr std::string_view kYuniKornPrefix = "yunikorn.apache.org/";
inline constexpr std::string_view kYuniKornQueueLabel = "yunikorn.apache.org/queue";
inline constexpr std::string_view kTaskGroupsKey = "yunikorn.apache.org/task-groups";
inline constexpr std::string_view kTaskGroupNameKey = "yunikorn.apache.org/task-group-name";
inline constexpr std::string_view kPlaceholderKey = "yunikorn.apache.org/placeholder";
inline constexpr std::string_view kGangPolicyKey = "yunikorn.apache.org/schedulingPolicyParameters";
inline constexpr std::string_view kApplicationIdLabel = "applicationId";

}  // namespace muster
