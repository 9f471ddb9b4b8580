#pragma once

#include <functional>
#include <vector>

#include "sim/engine/world.hpp"
#include "sim/metrics/waiting.hpp"

namespace muster {

// Makes a copy of the cluster with every node that is to come, or that an autoscaler would add.
using FullestCluster = std::function<Cluster()>;

// Whether the job holds pods on nodes, and cannot progress until more are bound.
[[nodiscard]] bool is_stalled(const Job& job);

// Returns the sets of stalled jobs that can only wait for each other, each in order of arrival. All
// other jobs are assumed to finish, and a dry run shows which stalled jobs could then start and
// finish in turn. A remaining job that would not fit even alone waits for no other job. The rest
// form a wait-for graph, and each cycle in that graph is a deadlock.
[[nodiscard]] std::vector<std::vector<JobId>> find_deadlocks(const RunState& world,
                                                             const FullestCluster& fullest);

[[nodiscard]] Deadlock describe_deadlock(const std::vector<JobId>& jobs, const RunState& world,
                                         const WaitingTimeTracker& waiting);

}  // namespace muster
