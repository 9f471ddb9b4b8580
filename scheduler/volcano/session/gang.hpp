#pragma once

#include <span>
#include <string_view>

#include "scheduler/core/state/cluster.hpp"

// The gang plugin's tests on a PodGroup, for its whole minimum, each task's and minSubGroups. Pods
// that have succeeded count as placed, and so do pending best-effort pods.
namespace muster::volcano {

// The pods that it lacks for its minMember alone, beyond those that are placed or pipelined.
[[nodiscard]] int short_of_min_member(const Cluster& cluster, GroupId group);
// Enough pods exist to reach the minimum.
[[nodiscard]] bool is_valid(const Cluster& cluster, GroupId group);
// Its minMember alone is placed, which is all that the order of jobs asks.
[[nodiscard]] bool has_min_member(const Cluster& cluster, GroupId group);
// The minimum is placed.
[[nodiscard]] bool is_ready(const Cluster& cluster, GroupId group);
// The minimum is placed or pipelined.
[[nodiscard]] bool is_pipelined(const Cluster& cluster, GroupId group);

// Volcano's NeedContinueAllocating: whether allocate tries more of the group's pods, now that a pod
// of each of `failed_tasks` has found no node. Pods without a task count as one.
[[nodiscard]] bool is_worth_continuing(const Cluster& cluster, GroupId group,
                                       std::span<const std::string_view> failed_tasks);

// The phase that Volcano gives the group as a cycle closes. The `binding` pods, which that cycle
// placed, do not count as scheduled yet. Only the gang plugin makes the phase Unknown.
[[nodiscard]] GroupPhase phase_after_cycle(const Cluster& cluster, GroupId group, int binding,
                                           bool with_gang_plugin);

}  // namespace muster::volcano
