#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

inline constexpr std::string_view kJobSetNameLabel = "jobset.sigs.k8s.io/jobset-name";
inline constexpr std::string_view kReplicatedJobLabel = "jobset.sigs.k8s.io/replicatedjob-name";
inline constexpr std::string_view kJobSetExclusiveTopology =
    "alpha.jobset.sigs.k8s.io/exclusive-topology";
inline constexpr std::string_view kJobSetNodeSelector = "alpha.jobset.sigs.k8s.io/node-selector";
inline constexpr std::string_view kGroupMinMember = "scheduling.volcano.sh/group-min-member";

[[nodiscard]] JobObject read_jobset(const Value& object, const JobContext& context);

}  // namespace muster
