#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

inline constexpr std::string_view kLeaderWorkerSetLabel = "leaderworkerset.sigs.k8s.io/name";
inline constexpr std::string_view kGroupIndexLabel = "leaderworkerset.sigs.k8s.io/group-index";
inline constexpr std::string_view kGroupExclusiveTopology =
    "leaderworkerset.sigs.k8s.io/exclusive-topology";
inline constexpr std::string_view kSubgroupExclusiveTopology =
    "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology";

[[nodiscard]] JobObject read_leader_worker_set(const Value& object, const JobContext& context);

}  // namespace muster
