// How KueueScheduler follows the nodes of its topologies: it replaces those that fail, and retries
// the workloads that found no domain.

#include "scheduler/kueue/admission/kueue_scheduler.hpp"
#include "scheduler/kueue/topology/replacement.hpp"

namespace muster::kueue {
namespace {

// Kueue batches the updates of nodes for a second, and notes on a timer that other pods have left.
constexpr Millis kNodeBatchPeriod = kSecond;
constexpr Millis kFreedNodesPeriod = 10 * kSecond;

Millis retry_after_next_sweep(Millis now) {
  return now - now % kFreedNodesPeriod + kFreedNodesPeriod + Handover::kRequeueBatchPeriod;
}

}  // namespace

bool KueueScheduler::has_topology_news() const {
  return has_topology_ &&
         (failed_nodes_.has_news() ||
          (!nonempty_queues_.empty() && cluster_->unpinned_exits() != unpinned_exits_seen_));
}

Millis KueueScheduler::next_topology_timer() const {
  Millis next = failed_nodes_.next_search();
  for (const auto& [root, time] : topology_retries_) next = std::min(next, time);
  return next;
}

void KueueScheduler::note_freed_nodes(Millis now) {
  unpinned_exits_seen_ = cluster_->unpinned_exits();
  if (nonempty_queues_.empty()) return;
  const FlavorDomains::News news = cache_.topology().take_news();
  if (news.nodes_changed) {
    retry_cohorts_at(now + kNodeBatchPeriod + Handover::kRequeueBatchPeriod);
  } else if (news.pod_left) {
    retry_cohorts_at(retry_after_next_sweep(now));
  }
}

// Kueue does not tell other cohorts that domains are free. In a real cluster their workloads are
// retried when any unpinned pod leaves those nodes, which is taken to happen at once.
void KueueScheduler::note_freed_domains(MemberId root, Millis now) {
  retry_cohorts_at(retry_after_next_sweep(now), root);
}

// The head of a StrictFIFO queue is never set aside, and so sees the room at once.
void KueueScheduler::retry_cohorts_at(Millis time, MemberId except) {
  for (const MemberId queue : nonempty_queues_) {
    const MemberId root = cache_.tree().root(queue);
    if (root == except) continue;
    dirty_roots_[root] = 1;
    Millis& due = topology_retries_.try_emplace(root, time).first->second;
    due = std::min(due, time);
  }
}

bool KueueScheduler::retry_due_cohorts(Millis now) {
  return std::erase_if(topology_retries_, [&](const auto& entry) {
           if (entry.second <= now) activate_cohort_of(entry.first);
           return entry.second <= now;
         }) > 0;
}

void KueueScheduler::replace_failed_nodes(Cycle& cycle) {
  failed_nodes_.catch_up(cycle.now);
  for (const auto& [id, nodes] : failed_nodes_.take_due(cycle.is_dry_run ? kNever : cycle.now)) {
    const Group& group = (*cluster_)[id];
    TopologyCache& topology = cache_.topology();
    topology.begin_cycle();
    const DomainUsage usage = domain_usage_of(group, cluster_->spec_of(id), *config_);
    if (const auto moved =
            nodes.size() == 1 ? replace_node(topology, usage, nodes[0]) : std::nullopt) {
      cluster_->assign_domains(id, assigned_domains(*moved));
      cache_.update_domains(id);
    } else {
      cycle.refused.push_back({group.job, {Reason::kTopology}});
      evict(id, requeue_state_of(group), {.job = group.job}, cycle);
    }
  }
}

}  // namespace muster::kueue
