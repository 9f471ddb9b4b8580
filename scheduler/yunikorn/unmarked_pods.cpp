#include "scheduler/yunikorn/unmarked_pods.hpp"

#include <algorithm>
#include <vector>

#include "scheduler/yunikorn/allocation/applications.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"

namespace muster::yunikorn {

std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id) {
  QueueCache cache = QueueCache::of(cluster, id);
  std::vector<GroupId> waiting;
  for (const GroupId group : cluster.groups().ids()) {
    if (cluster[group].exists() && cluster.spec_of(group).scheduler == id &&
        cluster[group].pending > 0)
      waiting.push_back(group);
  }
  std::ranges::sort(waiting, {}, [&](GroupId group) { return cluster[group].age.arrival; });
  std::map<ClassId, int> unmarked;
  for (const GroupId group : waiting) {
    const ApplicationState state = saved_state_of(cluster, group);
    const std::size_t leaf = index_of(cluster.spec_of(group).queue);
    const bool is_runnable = !cluster.spec_of(group).inadmissible &&
                             (state.has_begun || !cache.full_of_applications(leaf));
    for (const PodId each : cluster[group].pods) {
      const Pod& pod = cluster[each];
      if (pod.phase != PodPhase::kPending) continue;
      // A pod that the shim has not seen is in a dump, or in a forecast.
      const PodBatch* batch = batch_of(pod, state);
      if (is_runnable && (batch == nullptr || batch->is_submitted) &&
          !awaits_placeholders(cluster[group], pod.cls, cluster.catalog()) &&
          !cache.excess(leaf, cluster.class_of(each))) {
        cache.charge(leaf, cluster.class_of(each), 1);
      } else {
        ++unmarked[pod.cls];
      }
    }
  }
  return unmarked;
}

}  // namespace muster::yunikorn
