#include "scheduler/volcano/gang.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

int counted_as_placed(const Cluster& cluster, const Group& group) {
  int placed = group.held;
  for (const Tally& tally : group.tallies) {
    if (cluster.catalog()[tally.cls].best_effort()) placed += tally.pending - tally.promised;
  }
  return placed;
}

}  // namespace

bool is_valid(const Cluster& cluster, GroupId group) {
  return cluster[group].held + cluster[group].pending >= cluster.spec_of(group).min_member;
}

bool is_ready(const Cluster& cluster, GroupId group) {
  return counted_as_placed(cluster, cluster[group]) >= cluster.spec_of(group).min_member;
}

bool is_pipelined(const Cluster& cluster, GroupId group) {
  return counted_as_placed(cluster, cluster[group]) + cluster[group].promised >=
         cluster.spec_of(group).min_member;
}

GroupPhase phase_after_cycle(const Cluster& cluster, GroupId id) {
  const Group& group = cluster[id];
  const int minimum = cluster.spec_of(id).min_member;
  if (group.held >= minimum) return GroupPhase::kRunning;
  const auto count = [&](PodPhase phase) {
    return std::ranges::count(group.pods, phase, [&](PodId pod) { return cluster[pod].phase; });
  };
  const auto terminating = count(PodPhase::kTerminating);
  const bool scheduled = group.held + terminating >= minimum;
  if (!is_ready(cluster, id) && count(PodPhase::kRunning) > 0) return GroupPhase::kUnknown;
  if (scheduled) return GroupPhase::kRunning;
  return group.phase == GroupPhase::kInqueue ? GroupPhase::kInqueue : GroupPhase::kPending;
}

}  // namespace muster::volcano
