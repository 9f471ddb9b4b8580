#include "scheduler/volcano/actions/evictor.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "scheduler/volcano/actions/victims.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/nominations.hpp"

namespace muster::volcano {
namespace {

// The inter-pod refusals that kube-scheduler's filters call UnschedulableAndUnresolvable.
bool is_unresolvable(Reason reason) {
  return reason == Reason::kPodAffinity || reason == Reason::kSpreadKey;
}

}  // namespace

Evictor::Evictor(Session& session, VictimScope scope)
    : session_(&session),
      cluster_(&session.cluster()),
      scope_(scope),
      reclaiming_(scope == VictimScope::kOtherQueues),
      voters_(
          session.rules().config().voters(reclaiming_ ? Vote::kReclaimable : Vote::kPreemptable)) {}

QueueId Evictor::queue_of(PodId pod) const {
  return cluster_->spec_of((*cluster_)[pod].group).queue;
}

bool Evictor::is_eligible(PodId pod) const {
  const PodClass& cls = cluster_->class_of(pod);
  if (!cls.may_preempt) return false;
  if (reclaiming_) return session_->queues().may_reclaim(queue_of(pod), cls);
  const auto nomination = nomination_of(*cluster_, pod);
  return !nomination || may_preempt_again(pod, nomination->existing_node(*cluster_));
}

// Volcano's taskEligibleToPreempt bars a pod whose nominated node passes the predicates, which
// ignore CPU and memory. But unless an earlier step of the cycle has prefiltered the pod, as when
// its queue is full, the predicates fail for want of their state.
bool Evictor::may_preempt_again(PodId pod, NodeId nominated) const {
  if (nominated == kNo<NodeId>) return false;
  const PodClass& cls = cluster_->class_of(pod);
  NodeChooser& chooser = session_->chooser();
  if (!chooser.eligibility(nominated, cls).allowed()) return true;
  const TaskStates& tasks = session_->tasks();
  if (tasks.is_prefiltered(pod)) {
    const auto inter_pod = chooser.inter_pod_index((*cluster_)[pod].cls);
    const Reason why =
        inter_pod ? chooser.check_inter_pod(*inter_pod, nominated, cls) : Reason::kNone;
    if (is_unresolvable(why)) return true;
    if (why == Reason::kNone && cluster_->nodes().idle(nominated, kPods) > 0) return false;
  }
  return std::ranges::none_of(cluster_->pods_on(nominated), [&](PodId other) {
    return tasks.was_evicted_earlier(other) && cluster_->class_of(other).priority < cls.priority;
  });
}

Evictor::Room Evictor::make_room(PodId pod, Statement& statement) {
  const auto inter_pod = session_->chooser().inter_pod_index((*cluster_)[pod].cls);
  for (const RatedNode& each : nodes_in_order(cluster_->class_of(pod), inter_pod.get())) {
    if (!cluster_->pins().allows((*cluster_)[pod].pin, each.node)) continue;
    const Room room = try_node(each.node, pod, inter_pod.get(), statement);
    if (room.node != kNo<NodeId>) return room;
  }
  return {};
}

// The nodes on which an eviction could help. Preempt sorts them by score, and reclaim does not.
std::vector<RatedNode> Evictor::nodes_in_order(const PodClass& cls,
                                               InterPodIndex* inter_pod) const {
  NodeChooser& chooser = session_->chooser();
  std::vector<RatedNode> nodes;
  for (const NodeId node : cluster_->nodes().slots()) {
    const Eligibility verdict = chooser.eligibility(node, cls);
    if (!verdict.allowed()) continue;
    if (inter_pod != nullptr && is_unresolvable(chooser.check_inter_pod(*inter_pod, node, cls)))
      continue;
    nodes.push_back(
        {node, verdict.preference, reclaiming_ ? 0 : session_->policy().score(node, cls)});
  }
  if (reclaiming_) return nodes;
  if (inter_pod != nullptr) inter_pod->score(nodes);
  session_->add_topology_scores(cls, {}, nodes);
  add_preferences(nodes, session_->policy().weights(cls));
  std::ranges::stable_sort(nodes, std::greater(), &RatedNode::score);
  return nodes;
}

bool Evictor::is_candidate(PodId id, PodId preemptor) const {
  const Pod& pod = (*cluster_)[id];
  if (!pod.held() || pod.group == kNo<GroupId> ||
      !is_visible(*cluster_, pod.group, session_->scheduler()))
    return false;
  if (!details_of(cluster_->class_of(id)).preemptable || session_->tasks().is_newly_placed(id))
    return false;
  if (reclaiming_) {
    return pod.phase == PodPhase::kRunning && queue_of(id) != queue_of(preemptor) &&
           queues_in(cluster_->catalog().settings())[index_of(queue_of(id))].reclaimable;
  }
  if (cluster_->class_of(preemptor).best_effort() && !cluster_->class_of(id).best_effort())
    return false;
  return queue_of(id) == queue_of(preemptor) &&
         (pod.group == (*cluster_)[preemptor].group) == (scope_ == VictimScope::kOwnJob);
}

// Reclaim looks only at resources.
bool Evictor::fits(NodeId node, PodId pod, InterPodIndex* inter_pod) const {
  const PodClass& cls = cluster_->class_of(pod);
  return session_->policy().fits_later(node, cls) &&
         (reclaiming_ || (!session_->queues().check_room(queue_of(pod), cls) &&
                          session_->passes_inter_pod(inter_pod, node, cls)));
}

// Volcano's ValidateVictims.
bool Evictor::would_free_enough(NodeId node, const PodClass& cls,
                                const std::vector<PodId>& victims) const {
  return std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
    std::int64_t room = session_->policy().future_idle(node, need.resource);
    for (const PodId victim : victims) room += cluster_->class_of(victim).request[need.resource];
    return need.amount <= room;
  });
}

Evictor::Room Evictor::try_node(NodeId node, PodId pod, InterPodIndex* inter_pod,
                                Statement& statement) {
  std::vector<PodId> victims;
  for (const PodId other : cluster_->pods_on(node)) {
    if (is_candidate(other, pod)) victims.push_back(other);
  }
  if (reclaiming_ && victims.empty()) return {};
  victims = choose_victims(*session_, voters_, reclaiming_, pod, std::move(victims));
  if (!would_free_enough(node, cluster_->class_of(pod), victims)) return {};

  const std::size_t mark = statement.size();
  std::vector<Pod> evicted;
  bool nominates = false;
  for (std::size_t i = 0; i < victims.size() && !fits(node, pod, inter_pod); ++i) {
    const PodId victim = victims[i];
    // Evictions lower the shares by which Volcano's heap orders victims. It finds its next top as
    // it gives up this one, and so before this eviction.
    if (i > 0) sort_for_eviction(std::span<PodId>(victims).subspan(i + 1), pod, *session_);
    if (inter_pod != nullptr) inter_pod->count(evicted.emplace_back((*cluster_)[victim]), node, -1);
    statement.evict(victim, pod);
    // Preempt knows of an eviction only by the resources that it frees.
    nominates |= reclaiming_ || !cluster_->class_of(victim).best_effort();
  }
  if (fits(node, pod, inter_pod)) {
    statement.place(pod, {node, false});
    return {node, nominates};
  }
  for (const Pod& each : evicted) inter_pod->count(each, node, 1);
  statement.undo_to(mark);
  return {};
}

}  // namespace muster::volcano
