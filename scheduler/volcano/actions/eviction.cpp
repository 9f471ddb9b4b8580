#include "scheduler/volcano/actions/eviction.hpp"

#include <algorithm>
#include <set>

#include "scheduler/volcano/actions/victims.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/statement.hpp"

namespace muster::volcano {
namespace {

enum class VictimScope : std::uint8_t { kOwnQueue, kOwnJob, kOtherQueues };

// Finds one pod room by evicting others. The first node that works wins.
class Evictor {
 public:
  Evictor(Session& session, VictimScope scope)
      : session_(&session),
        cluster_(&session.cluster()),
        scope_(scope),
        reclaiming_(scope == VictimScope::kOtherQueues),
        voters_(session.rules().config().voters(reclaiming_ ? Vote::kReclaimable
                                                            : Vote::kPreemptable)) {}

  bool make_room(PodId pod, Statement& statement) {
    const PodClass& cls = cluster_->class_of(pod);
    if (!cls.may_preempt) return false;
    if (reclaiming_ && !session_->queues().may_reclaim(queue_of(pod), cls)) return false;
    // Volcano does not preempt again for a pod while the node on which it evicted is still
    // eligible.
    const NodeId cleared = session_->cleared_for(pod);
    if (!reclaiming_ && cleared != kNo<NodeId> &&
        session_->chooser().eligibility(cleared, cls).allowed())
      return false;
    const auto inter_pod = session_->chooser().inter_pod_index((*cluster_)[pod].cls);
    return std::ranges::any_of(nodes_in_order(cls), [&](const RatedNode& each) {
      return try_node(each.node, pod, inter_pod.get(), statement);
    });
  }

 private:
  [[nodiscard]] QueueId queue_of(PodId pod) const {
    return cluster_->spec_of((*cluster_)[pod].group).queue;
  }

  // The eligible nodes. Preempt sorts them by score, and reclaim does not.
  std::vector<RatedNode> nodes_in_order(const PodClass& cls) {
    std::vector<RatedNode> nodes;
    for (const NodeId node : cluster_->nodes().slots()) {
      const Eligibility verdict = session_->chooser().eligibility(node, cls);
      if (verdict.allowed())
        nodes.push_back({node, verdict.preference, session_->policy().score(node, cls)});
    }
    if (reclaiming_) return nodes;
    add_preferences(nodes, session_->policy().weights(cls));
    std::ranges::stable_sort(nodes, std::greater(), &RatedNode::score);
    return nodes;
  }

  [[nodiscard]] bool is_candidate(PodId id, PodId preemptor) const {
    const Pod& pod = (*cluster_)[id];
    if (!pod.held() || pod.group == kNo<GroupId> ||
        !is_visible(*cluster_, pod.group, session_->scheduler()))
      return false;
    if (!details_of(cluster_->class_of(id)).preemptable || session_->is_newly_placed(id))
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
  [[nodiscard]] bool fits(NodeId node, PodId pod, InterPodIndex* inter_pod) const {
    const PodClass& cls = cluster_->class_of(pod);
    return session_->policy().fits_later(node, cls) &&
           (reclaiming_ || (!session_->queues().check_room(queue_of(pod), cls) &&
                            session_->passes_inter_pod(inter_pod, node, cls)));
  }

  bool try_node(NodeId node, PodId pod, InterPodIndex* inter_pod, Statement& statement) {
    std::vector<PodId> victims;
    for (const PodId other : cluster_->pods_on(node)) {
      if (is_candidate(other, pod)) victims.push_back(other);
    }
    if (reclaiming_ && victims.empty()) return false;
    victims = choose_victims(*session_, voters_, reclaiming_, pod, std::move(victims));

    const std::size_t mark = statement.size();
    std::vector<Pod> evicted;
    for (const PodId victim : victims) {
      if (fits(node, pod, inter_pod)) break;
      if (inter_pod != nullptr)
        inter_pod->count(evicted.emplace_back((*cluster_)[victim]), node, -1);
      statement.evict(victim, pod);
    }
    if (fits(node, pod, inter_pod)) {
      statement.place(pod, {node, false});
      return true;
    }
    for (const Pod& each : evicted) inter_pod->count(each, node, 1);
    statement.undo_to(mark);
    return false;
  }

  Session* session_;
  Cluster* cluster_;
  VictimScope scope_;
  bool reclaiming_;
  Voters voters_;
};

std::vector<GroupId> starving_in(QueueId queue, const Backlog& sized, const Backlog& best_effort,
                                 const PluginTiers& rules) {
  std::set<std::pair<JobKey, GroupId>> ordered;
  for (const Backlog* backlog : {&sized, &best_effort}) {
    for (const auto& [signature, bucket] : backlog->buckets(queue)) {
      for (const Backlog::Item& item : bucket) {
        if (rules.is_starving(item.group)) ordered.emplace(rules.key_of(item.group), item.group);
      }
    }
  }
  std::vector<GroupId> groups;
  groups.reserve(ordered.size());
  for (const auto& [key, group] : ordered) groups.push_back(group);
  return groups;
}

// Calls `serve` for each group. After a failure, equivalent groups are skipped until some group
// succeeds.
template <typename Serve>
void serve_each(const std::vector<GroupId>& groups, Session& session, Serve serve) {
  const Cluster& cluster = session.cluster();
  std::set<Backlog::Signature> failed;
  std::vector<PodId> tasks;
  for (const GroupId id : groups) {
    const Group& group = cluster[id];
    const Backlog::Signature signature{group.spec, group.class_counts,
                                       group.untouched ? kNo<GroupId> : id};
    if (!failed.insert(signature).second) continue;
    tasks.clear();
    session.rules().list_tasks(id, PluginTiers::Tasks::kAll, tasks);
    if (serve(id, tasks)) failed.clear();
  }
}

void evict_for_jobs(const std::vector<GroupId>& groups, Session& session, VictimScope scope) {
  Evictor evictor(session, scope);
  serve_each(groups, session, [&](GroupId group, const std::vector<PodId>& tasks) {
    Statement statement(session);
    ClassId failed_class = kNo<ClassId>;
    for (const PodId pod : tasks) {
      if (!session.rules().is_starving(group)) break;
      const ClassId cls = session.cluster()[pod].cls;
      if (cls == failed_class) continue;
      const bool answers_for_class = session.cleared_for(pod) == kNo<NodeId>;
      failed_class = !evictor.make_room(pod, statement) && answers_for_class ? cls : kNo<ClassId>;
    }
    if (statement.size() == 0 || !session.rules().is_pipelined(group, session.cycle().now))
      return false;
    statement.commit();
    // If the job waits for no terminating pod and allocate has refused it, allocate's reason is
    // kept.
    if (!session.has_allocated() || session.awaits_terminating_pods(group))
      session.refuse(group, session.why_pipelined(group));
    return true;
  });
}

void evict_within_jobs(const std::vector<GroupId>& groups, Session& session) {
  Evictor evictor(session, VictimScope::kOwnJob);
  serve_each(groups, session, [&](GroupId, const std::vector<PodId>& tasks) {
    Statement statement(session);
    for (const PodId pod : tasks) {
      if (!evictor.make_room(pod, statement)) break;
    }
    const bool any = statement.size() > 0;
    statement.commit();
    return any;
  });
}

}  // namespace

void preempt(Session& session, const Backlog& sized, const Backlog& best_effort) {
  for (const QueueId queue : session.queues_in_order()) {
    const std::vector<GroupId> starving = starving_in(queue, sized, best_effort, session.rules());
    if (starving.empty()) continue;
    evict_for_jobs(starving, session, VictimScope::kOwnQueue);
    evict_within_jobs(starving, session);
  }
}

void reclaim(Session& session, const Backlog& sized, const Backlog& best_effort) {
  if (session.queues().active().size() < 2) return;
  for (const QueueId queue : session.queues_in_order()) {
    if (session.queues().is_overused(queue)) continue;
    evict_for_jobs(starving_in(queue, sized, best_effort, session.rules()), session,
                   VictimScope::kOtherQueues);
  }
}

}  // namespace muster::volcano
