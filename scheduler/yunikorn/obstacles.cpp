#include "scheduler/yunikorn/obstacles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "scheduler/yunikorn/allocation/applications.hpp"
#include "scheduler/yunikorn/allocation/node_policies.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/preemption/guarantees.hpp"
#include "scheduler/yunikorn/preemption/victim_search.hpp"

namespace muster::yunikorn {
namespace {

// YuniKorn's view of a copy of the cluster, from which the terminating pods have gone.
class Obstacles {
 public:
  Obstacles(const ExplainContext& context, GroupId group)
      : world_(&context.world()),
        cluster_(without_terminating_pods(context.world().cluster)),
        group_(group),
        leaf_(index_of(cluster_.spec_of(group).queue)),
        state_(saved_state_of(cluster_, group)),
        cache_(QueueCache::of(cluster_, cluster_.spec_of(group).scheduler)) {
    for (const GroupId each : cluster_.groups().ids()) {
      if (cluster_[each].exists() &&
          cluster_.spec_of(each).scheduler == cluster_.spec_of(group).scheduler)
        reservations_.restore(saved_state_of(cluster_, each));
    }
  }

  // One pod answers for those of its class that have preempted, or for those that have not.
  std::vector<std::string> sentences() {
    std::vector<std::string> found;
    std::set<std::pair<ClassId, bool>> seen;
    for (const PodId id : cluster_[group_].pods) {
      const Pod& pod = cluster_[id];
      const bool has_preempted = state_.preemptors.contains(pod.sequence);
      if (pod.phase != PodPhase::kPending || !seen.emplace(pod.cls, has_preempted).second ||
          awaits_placeholders(cluster_[group_], pod.cls, cluster_.catalog()) || has_room(id))
        continue;
      for (const std::string& each :
           {reserved_room(id), has_preempted ? spent_preemption(id) : faulty_preemption(id)}) {
        if (!each.empty()) found.push_back(each);
      }
    }
    return found;
  }

 private:
  static Cluster without_terminating_pods(Cluster cluster) {
    for (const PodId pod : cluster.pods().ids()) {
      if (cluster[pod].phase == PodPhase::kTerminating) cluster.remove_pod(pod);
    }
    return cluster;
  }

  [[nodiscard]] std::string name_of(NodeId node) const { return world_->machines[node].name(); }
  [[nodiscard]] std::string role_of(PodId pod) const {
    return world_->jobs[cluster_[pod].owner.job].role_of(cluster_[pod]).role->name;
  }

  bool fits_on(NodeId node, PodId pod) {
    return cluster_.nodes().has_room(node, cluster_.class_of(pod)) &&
           passes_predicates(chooser_, node, cluster_[pod].cls, cluster_.catalog());
  }

  bool has_room(PodId pod) {
    const NodeId own = reservations_.node_of(pod);
    return cache_.has_headroom(leaf_, cluster_.class_of(pod)) &&
           (chooser_.best_node(cluster_[pod].cls, cluster_[pod].pin) ||
            (own != kNo<NodeId> && fits_on(own, pod)));
  }

  std::string reserved_room(PodId pod) {
    if (!cache_.has_headroom(leaf_, cluster_.class_of(pod))) return "";
    for (const NodeId node : cluster_.nodes().slots()) {
      if (!reservations_.is_reserved(node) || !fits_on(node, pod)) continue;
      const Pod& holder = cluster_[reservations_[node].pod.id];
      std::string text =
          fmt::format("{} has room for its {}, but is reserved for {}", name_of(node), role_of(pod),
                      world_->jobs[holder.owner.job].qualified_name_of(holder));
      if (!cache_.excess(reservations_.kind_of(node).leaf, cluster_.catalog()[holder.cls]))
        return text;
      return text + ", whose queue is at its max; YuniKorn keeps such a reservation until " +
             format_duration(reservations_[node].since + kReservationTimeout);
    }
    return "";
  }

  [[nodiscard]] std::string spent_preemption(PodId pod) const {
    return fmt::format(
        "its {} has preempted and still has no room, and YuniKorn lets a pod preempt only once",
        role_of(pod));
  }

  std::string faulty_preemption(PodId pod) {
    if (!config_in(cluster_.catalog().settings()).preempts || !cluster_.class_of(pod).may_preempt ||
        !Guarantees::apply_to(leaf_, cache_))
      return "";
    VictimSearch search(cluster_, cache_, chooser_, reservations_, {leaf_, cluster_[pod].cls},
                        cluster_[pod].pin, world_->now);
    const Preemption plan = search.plan(reservations_.node_of(pod));
    if (plan.fault == Preemption::Fault::kSmallerVictim) {
      return fmt::format(
          "one victim would make room for its {}, but YuniKorn refuses a lone victim that is "
          "smaller than the pod",
          role_of(pod));
    }
    if (plan.fault == Preemption::Fault::kLargerVictim) {
      return fmt::format(
          "YuniKorn takes no victim for its {} that is larger than what is left of the guarantee "
          "of the queue {}",
          role_of(pod), cache_[leaf_].config->path);
    }
    if (!plan.victims.empty()) {
      if (plan.victims.size() >= plan.needed) return "";
      return fmt::format("its {} needs {} victims on {}, but YuniKorn takes only {}, and only once",
                         role_of(pod), plan.needed, name_of(plan.node), plan.victims.size());
    }
    for (const NodeId node : cluster_.nodes().slots()) {
      if (!reservations_.is_reserved(node) || search.plan(node).victims.empty()) continue;
      return fmt::format(
          "its {} could preempt on {}, but YuniKorn does not on a node that is reserved for "
          "another pod",
          role_of(pod), name_of(node));
    }
    return "";
  }

  const RunState* world_;
  Cluster cluster_;
  GroupId group_;
  std::size_t leaf_;
  ApplicationState state_;
  QueueCache cache_;
  Reservations reservations_{cluster_};
  NodeSorting sorting_{cluster_, reservations_};
  NodeChooser chooser_{cluster_, sorting_};
};

}  // namespace

std::vector<std::string> obstacles_to(const ExplainContext& context, GroupId group) {
  return Obstacles(context, group).sentences();
}

}  // namespace muster::yunikorn
