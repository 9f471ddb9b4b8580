#pragma once

#include "scheduler/core/state/cluster.hpp"

// The gang plugin's tests on a PodGroup, for its whole minimum and for each task's. Pods that have
// succeeded count as placed, and so do pending best-effort pods.
namespace muster::volcano {

// Enough pods exist to reach the minimum.
[[nodiscard]] bool is_valid(const Cluster& cluster, GroupId group);
// The minimum is placed.
[[nodiscard]] bool is_ready(const Cluster& cluster, GroupId group);
// The minimum is placed or pipelined.
[[nodiscard]] bool is_pipelined(const Cluster& cluster, GroupId group);

// The phase that Volcano gives the group as a cycle closes. Only the gang plugin makes it Unknown.
[[nodiscard]] GroupPhase phase_after_cycle(const Cluster& cluster, GroupId group,
                                           bool with_gang_plugin);

}  // namespace muster::volcano
