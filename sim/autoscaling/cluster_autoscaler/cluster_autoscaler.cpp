#include "sim/autoscaling/cluster_autoscaler/cluster_autoscaler.hpp"

#include <algorithm>

#include "scheduler/kube/placement/victims.hpp"
#include "sim/autoscaling/cluster_autoscaler/scale_up_option.hpp"

namespace muster {

ClusterAutoscaler::ClusterAutoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses)
    : Autoscaler(world, fleet, losses),
      settings_(&world.scenario().autoscaling.cluster_autoscaler),
      backoffs_(fleet.sizes().size()) {}

bool ClusterAutoscaler::may_make_room(Millis quiet_for) const {
  const auto is_waiting = [&](const auto& entry) {
    return std::max(entry.second + settings_->unneeded_time, scale_down_from_) > world().now;
  };
  return settings_->max_nodes_total != kAnyNumber &&
         quiet_for <= settings_->unneeded_time + settings_->delay_after_add + kScaleDownMargin &&
         (cluster_changed_ || std::ranges::any_of(unneeded_since_, is_waiting));
}

void ClusterAutoscaler::react() {
  cluster_changed_ = true;
  wake_at(next_tick(settings_->scan_interval));
}

void ClusterAutoscaler::act() {
  cluster_changed_ = false;
  Demand unplaced;
  ClusterSnapshot snapshot = take_snapshot(unplaced);
  if (!unplaced.empty()) scale_up(unplaced, snapshot);
  if (!settings_->scales_down) return;
  snapshot.close_upcoming_nodes();
  scale_down(unneeded_nodes(snapshot));
}

std::vector<std::size_t> ClusterAutoscaler::pools_to_grow(const Demand& demand,
                                                          ClusterSnapshot& snapshot,
                                                          const NodeCounts& node_counts) const {
  const auto best = best_scale_up_option(demand, snapshot, node_counts, *world().compiled,
                                         world().random.branch("expander").branch(scale_ups_));
  return best ? std::vector(best->nodes, best->pool) : std::vector<std::size_t>();
}

void ClusterAutoscaler::scale_up(const Demand& unplaced, ClusterSnapshot& snapshot) {
  NodeCounts node_counts{fleet().sizes()};
  for (const Backoff& backoff : backoffs_) {
    const bool backed_off = backoff.until > world().now;
    node_counts.obtainable.push_back(backed_off ? 0 : kAnyNumber);
    if (backed_off) wake_at(next_tick(settings_->scan_interval, backoff.until));
  }
  const std::vector<std::size_t> pools = pools_to_grow(unplaced, snapshot, node_counts);
  if (pools.empty()) return;
  ++scale_ups_;
  // Even with no delay, a scan that adds nodes removes none.
  scale_down_from_ =
      std::max(scale_down_from_, world().now + std::max<Millis>(1, settings_->delay_after_add));
  react();
  for (const std::size_t pool : pools) {
    if (fleet().grow(pool)) continue;
    back_off(pool);
    return;
  }
}

void ClusterAutoscaler::back_off(std::size_t pool) {
  Backoff& backoff = backoffs_[pool];
  const Millis now = world().now;
  const bool forgotten =
      backoff.length == 0 || now > backoff.last_failure + settings_->backoff_reset;
  backoff.length =
      forgotten ? settings_->initial_backoff : std::min(2 * backoff.length, settings_->max_backoff);
  backoff.until = now + backoff.length;
  backoff.last_failure = now;
}

// A node with GPUs is judged by its GPU utilisation alone.
bool ClusterAutoscaler::is_underused(NodeId node) const {
  const NodeTable& nodes = world().cluster.nodes();
  const auto below = [&](ResourceId resource, double threshold) {
    return static_cast<double>(nodes.requested(node, resource)) <
           threshold *
               static_cast<double>(std::max<std::int64_t>(1, nodes.allocatable(node, resource)));
  };
  const ResourceId gpu = world().compiled->resources().find(kGpuName);
  if (gpu != kNoResource && nodes.allocatable(node, gpu) > 0)
    return below(gpu, settings_->gpu_utilisation_threshold);
  return below(kCpu, settings_->utilisation_threshold) &&
         below(kMemory, settings_->utilisation_threshold);
}

bool ClusterAutoscaler::blocks_scale_down(PodId id) const {
  const PodTemplate& pod = *world().cluster.class_of(id).pod;
  if (const auto safe = pod.annotations.find(kSafeToEvict); safe != pod.annotations.end()) {
    if (safe->second == "true" || safe->second == "false") return safe->second == "false";
  }
  if (settings_->skip_nodes_with_local_storage && pod.has_local_storage) return true;
  const bool unguarded = world().cluster.class_of(id).budgets.empty();
  if (settings_->skip_nodes_with_system_pods && pod.name_space == "kube-system" && unguarded)
    return true;
  const Job& job = world().jobs[world().cluster[id].owner.job];
  return settings_->skip_nodes_with_custom_controller_pods && job.has_custom_controller();
}

std::vector<ClusterAutoscaler::Candidate> ClusterAutoscaler::underused_nodes(
    const ClusterSnapshot& snapshot) const {
  std::vector<Candidate> candidates;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    const NodePool& pool = *slot.machine.plan->pool;
    if (slot.state != Fleet::State::kReady || slot.leaving || !pool.max ||
        fleet().sizes()[slot.pool] <= pool.count || !snapshot.pods_added_to(slot.node).empty() ||
        !is_underused(slot.node)) {
      continue;
    }
    std::vector<PodId> pods = pods_to_move(slot.node);
    std::erase_if(pods, [&](PodId pod) {
      return world().cluster.class_of(pod).priority < settings_->expendable_pods_priority_cutoff;
    });
    if (std::ranges::none_of(pods, [&](PodId pod) { return blocks_scale_down(pod); }))
      candidates.push_back({slot.machine.slot, std::move(pods)});
  }
  std::ranges::stable_sort(candidates, {}, [](const auto& each) { return !each.pods.empty(); });
  return candidates;
}

// Each removable node stays removed in the snapshot, so that two nodes cannot count on the same
// free room for their pods.
std::vector<ClusterAutoscaler::Candidate> ClusterAutoscaler::unneeded_nodes(
    ClusterSnapshot& snapshot) const {
  std::vector<Candidate> unneeded;
  std::vector<int> allowed = kube::disruptions_allowed(world().cluster);
  for (Candidate& candidate : underused_nodes(snapshot)) {
    const NodeId node = slot_at(candidate.slot).node;
    Demand moved;
    for (const ClassId cls : snapshot.pods_added_to(node)) ++moved[cls];
    for (const PodId pod : candidate.pods) ++moved[world().cluster[pod].cls];
    const std::size_t mark = snapshot.mark();
    snapshot.close(node);
    if (without_room(moved, snapshot).empty() && budgets_allow(candidate.pods, allowed)) {
      unneeded.push_back(std::move(candidate));
    } else {
      snapshot.undo_to(mark);
    }
  }
  return unneeded;
}

void ClusterAutoscaler::scale_down(const std::vector<Candidate>& unneeded) {
  const Millis now = world().now;
  std::vector<int> staying = fleet().sizes();
  int removals = 0;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    staying[slot.pool] -= slot.leaving ? 1 : 0;
    removals += slot.leaving ? 1 : 0;
  }
  // A node that is still leaving is being drained.
  int drains = removals;
  const Millis scale_down_from = scale_down_from_;
  const std::map<NodeSlotId, Millis> before = std::exchange(unneeded_since_, {});
  for (const auto& [id, pods] : unneeded) {
    const Fleet::NodeSlot& slot = slot_at(id);
    const Millis since = unneeded_since_[id] =
        before.contains(id) ? std::max(before.at(id), slot.ready_at) : now;
    const Millis due = std::max(since + settings_->unneeded_time, scale_down_from);
    if (due > now) {
      wake_at(next_tick(settings_->scan_interval, due));
    } else if (staying[slot.pool] > slot.machine.plan->pool->count &&
               removals < settings_->max_removals &&
               (pods.empty() || drains < settings_->max_drains)) {
      --staying[slot.pool];
      ++removals;
      drains += pods.empty() ? 0 : 1;
      scale_down_from_ = now + settings_->delay_after_delete;
      drain_and_remove(id);
    }
  }
}

}  // namespace muster
