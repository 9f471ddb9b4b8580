#include "sim/autoscaling/demand.hpp"

#include <algorithm>
#include <functional>

#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

void hide_members_that_fit(const Group& group, ClusterSnapshot& snapshot, Demand& demand) {
  const ClusterSnapshot::Mark mark = snapshot.mark();
  for (const ClassCount& class_count : group.class_counts) {
    const auto seen = demand.find(class_count.cls);
    if (seen == demand.end()) continue;
    for (int left = class_count.pending - class_count.nominated;
         left > 0 && seen->second > 0 && snapshot.place(class_count.cls, TopologyView()); --left) {
      --seen->second;
    }
  }
  snapshot.undo_to(mark);
}

void hide_unmarked(const Cluster& cluster, Demand& demand) {
  std::set<SchedulerId> schedulers;
  for (const Group& group : cluster.groups()) {
    if (group.exists() && group.pending > 0)
      schedulers.insert(cluster.catalog()[group.spec].scheduler);
  }
  for (const SchedulerId id : schedulers) {
    for (const auto& [cls, pods] : scheduler_plugin(id).unmarked_pods(cluster, id))
      demand[cls] = std::max(0, demand[cls] - pods);
  }
}

}  // namespace

Demand unschedulable_pods(ClusterSnapshot& snapshot, PendingPodFilter pending_pod_filter) {
  const Cluster& cluster = snapshot.cluster();
  Demand demand;
  if (cluster.pending_count() == 0) return demand;
  for (const Pod& pod : cluster.pods()) {
    if (pod.phase != PodPhase::kPending || pod.sequence > pending_pod_filter.last_sequence)
      continue;
    // No new node would have the hostname that a pinned pod selects.
    if (pod.pin != kNo<PinId> && pod.nominated == kNo<NodeId>) continue;
    if (pod.nominated != kNo<NodeId>) {
      snapshot.place_on(pod.nominated, pod.cls);
    } else if (cluster.catalog()[pod.cls].priority >= pending_pod_filter.least_priority) {
      ++demand[pod.cls];
    }
  }
  hide_unmarked(cluster, demand);
  for (const Group& group : cluster.groups()) {
    if (!group.exists() || group.pending == 0 || group.phase == GroupPhase::kPending) continue;
    const GroupSpec& spec = cluster.catalog()[group.spec];
    if (traits_of(spec.scheduler).hides_members_that_fit &&
        group.held + group.succeeded + 1 < spec.min_member) {
      hide_members_that_fit(group, snapshot, demand);
    }
  }
  std::erase_if(demand, [](const auto& entry) { return entry.second == 0; });
  return demand;
}

std::vector<std::pair<ClassId, int>> by_size(const Demand& demand, const Catalog& catalog) {
  std::vector<std::pair<ClassId, int>> sorted(demand.begin(), demand.end());
  std::ranges::stable_sort(sorted, std::greater(), [&](const auto& entry) {
    const Amounts& request = catalog[entry.first].request;
    return std::pair(request[kCpu], request[kMemory]);
  });
  return sorted;
}

Demand without_room(const Demand& demand, ClusterSnapshot& snapshot) {
  Demand rest;
  for (auto [cls, pods] : by_size(demand, snapshot.cluster().catalog())) {
    while (pods > 0 && snapshot.place(cls)) --pods;
    if (pods > 0) rest[cls] = pods;
  }
  return rest;
}

}  // namespace muster
