#include "scheduler/volcano/job_order.hpp"

#include <algorithm>
#include <tuple>

#include "scheduler/volcano/gang.hpp"

namespace muster::volcano {
namespace {

double dominant_share(const Cluster& cluster, const Group& group) {
  if (group.held + group.promised == 0) return 0;
  const Amounts& total = cluster.nodes().total_allocatable();
  double share = 0;
  for (ResourceId resource = 0; resource < total.size(); ++resource) {
    if (total[resource] == 0) continue;
    std::int64_t allocated = 0;
    for (const Tally& tally : group.tallies) {
      allocated += cluster.catalog()[tally.cls].request[resource] * (tally.held + tally.promised);
    }
    share = std::max(share, static_cast<double>(allocated) / static_cast<double>(total[resource]));
  }
  return share;
}

}  // namespace

Age age_of(const Group& group) {
  return {group.seniority.created / kSecond, group.seniority.name_rank};
}

JobKey key_of(const Cluster& cluster, GroupId group) {
  return {.minus_priority = -std::int64_t{cluster.spec_of(group).priority},
          .ready = is_ready(cluster, group),
          .dominant_share = dominant_share(cluster, cluster[group]),
          .age = age_of(cluster[group])};
}

void list_tasks(const Cluster& cluster, GroupId group, bool best_effort,
                std::vector<PodId>& tasks) {
  const auto first = static_cast<std::ptrdiff_t>(tasks.size());
  for (const PodId pod : cluster[group].pods) {
    const bool waits =
        cluster[pod].phase == PodPhase::kPending && cluster[pod].nominated == kNo<NodeId>;
    if (waits && cluster.class_of(pod).best_effort() == best_effort) tasks.push_back(pod);
  }
  const auto order = [&](PodId pod) {
    return std::tuple(-std::int64_t{cluster.class_of(pod).priority}, cluster[pod].owner.ordinal,
                      cluster[pod].sequence);
  };
  const std::ranges::subrange added(tasks.begin() + first, tasks.end());
  if (!std::ranges::is_sorted(added, {}, order)) std::ranges::sort(added, {}, order);
}

}  // namespace muster::volcano
