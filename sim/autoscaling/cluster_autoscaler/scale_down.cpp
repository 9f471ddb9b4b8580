// Cluster Autoscaler's search for unneeded nodes, and their removal.

#include <algorithm>
#include <tuple>
#include <utility>
#include "scheduler/kube/placement/victims.hpp"
#include "sim/autoscaling/cluster_autoscaler/cluster_autoscaler.hpp"

namespace muster {
namespace {

constexpr Millis kEvictionPollPeriod = 5 * kSecond;

std::string_view safe_to_evict(const PodTemplate& pod) {
  const auto annotation = pod.annotations.find(kSafeToEvict);
  return annotation == pod.annotations.end() ? std::string_view() : annotation->second;
}

// Vacates the node, and returns whether `pods` and those that were moved to it fit elsewhere. While
// they move, the cordoned node still makes its zone count in a spread.
bool move_pods(NodeId node, std::span<const PodId> pods, ClusterSnapshot& snapshot) {
  // A pinned pod selects its own node.
  if (std::ranges::any_of(pods,
                          [&](PodId pod) { return snapshot.cluster()[pod].pin != kNo<PinId>; }))
    return false;
  Demand moved;
  for (const ClassId cls : snapshot.pods_added_to(node)) ++moved[cls];
  for (const PodId pod : pods) ++moved[snapshot.cluster()[pod].cls];
  snapshot.vacate(node);
  if (!without_room(moved, snapshot).empty()) return false;
  snapshot.topology().count_node(snapshot.topology().ready_node(node), -1);
  return true;
}

}  // namespace

ClusterAutoscaler::NodeHistory& ClusterAutoscaler::history_of(NodeSlotId slot) {
  histories_.resize(fleet().slots().size());
  const std::int64_t number = slot_at(slot).machine.number;
  if (histories_[slot].number != number) histories_[slot] = {number};
  return histories_[slot];
}

// A node with GPUs is judged by its GPU utilisation alone.
bool ClusterAutoscaler::is_underused(NodeId node) const {
  const NodeTable& nodes = world().cluster.nodes();
  const auto at_most = [&](ResourceId resource, double threshold) {
    return static_cast<double>(nodes.requested(node, resource)) <=
           threshold *
               static_cast<double>(std::max<std::int64_t>(1, nodes.allocatable(node, resource)));
  };
  const ResourceId gpu = world().compiled->resources().find(kGpuName);
  if (gpu != kNoResource && nodes.allocatable(node, gpu) > 0)
    return at_most(gpu, settings_->gpu_utilisation_threshold);
  return at_most(kCpu, settings_->utilisation_threshold) &&
         at_most(kMemory, settings_->utilisation_threshold);
}

bool ClusterAutoscaler::blocks_scale_down(PodId id) const {
  const PodClass& cls = world().cluster.class_of(id);
  const PodTemplate& pod = *cls.pod;
  if (safe_to_evict(pod) == "true") return false;
  if (!pod.has_controller) return true;
  const Pod& state = world().cluster[id];
  if (settings_->skip_nodes_with_custom_controller_pods &&
      world().jobs[state.owner.job].has_custom_controller())
    return true;
  if (settings_->skip_nodes_with_system_pods && pod.name_space == "kube-system" &&
      cls.budgets.empty())
    return world().now <= state.bound_at + settings_->system_pod_timeout;
  return safe_to_evict(pod) == "false" ||
         (settings_->skip_nodes_with_local_storage && pod.has_local_storage);
}

std::vector<ClusterAutoscaler::Candidate> ClusterAutoscaler::underused_nodes(
    const ClusterSnapshot& snapshot) {
  std::vector<Candidate> candidates;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    const NodePool& pool = *slot.machine.plan->pool;
    if (slot.state != Fleet::State::kReady || slot.leaving || !pool.max ||
        fleet().sizes()[slot.pool] <= pool.count || !snapshot.pods_added_to(slot.node).empty() ||
        !is_underused(slot.node)) {
      continue;
    }
    if (const Millis until = history_of(slot.machine.slot).unremovable_until; until > world().now) {
      scan_at(until);
      continue;
    }
    Candidate& candidate = candidates.emplace_back(Candidate{slot.machine.slot});
    for (const PodId pod : pods_to_move(slot.node)) {
      const PodClass& cls = world().cluster.class_of(pod);
      if (cls.priority < settings_->expendable_pods_priority_cutoff) continue;
      if (safe_to_evict(*cls.pod) == "on-completion") {
        candidate.awaits_completion = true;
      } else {
        candidate.pods.push_back(pod);
      }
    }
  }
  const RandomStream ties = world().random.branch("scale-down").branch(scans_);
  std::ranges::sort(candidates, {}, [&](const Candidate& each) {
    return std::tuple(!each.pods.empty(), histories_[each.slot].unneeded_since == kNever,
                      ties.branch(each.slot)());
  });
  return candidates;
}

// Each removable node stays removed in the snapshot, so that two nodes cannot count on the same
// free room for their pods.
std::vector<ClusterAutoscaler::Candidate> ClusterAutoscaler::unneeded_nodes(
    ClusterSnapshot& snapshot) {
  const Millis now = world().now;
  std::vector<Candidate> candidates = underused_nodes(snapshot);
  std::vector<Millis> since_before;
  since_before.reserve(histories_.size());
  for (NodeHistory& history : histories_)
    since_before.push_back(std::exchange(history.unneeded_since, kNever));
  // To keep a scan short, the list grows by a bounded number of nodes.
  const auto most = std::ssize(since_before) - std::ranges::count(since_before, kNever) +
                    2 * std::int64_t{settings_->max_removals};
  std::vector<Candidate> unneeded;
  std::vector<int> allowed = kube::disruptions_allowed(world().cluster);
  for (Candidate& candidate : candidates) {
    if (std::ssize(unneeded) >= most) {
      scan_at(now);
      break;
    }
    NodeHistory& history = histories_[candidate.slot];
    const ClusterSnapshot::Mark mark = snapshot.mark();
    if (std::ranges::none_of(candidate.pods, [&](PodId pod) { return blocks_scale_down(pod); }) &&
        move_pods(slot_at(candidate.slot).node, candidate.pods, snapshot) &&
        budgets_allow(candidate.pods, allowed)) {
      history.unneeded_since = std::min(since_before[candidate.slot], now);
      unneeded.push_back(std::move(candidate));
    } else {
      snapshot.undo_to(mark);
      history.unremovable_until = now + settings_->unremovable_recheck;
      if (settings_->unremovable_recheck > 0) scan_at(history.unremovable_until);
    }
  }
  return unneeded;
}

void ClusterAutoscaler::scale_down(const std::vector<Candidate>& unneeded) {
  const Millis now = world().now;
  std::vector<int> staying = fleet().sizes();
  int removals = 0;
  int drains = 0;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (!slot.leaving) continue;
    --staying[slot.pool];
    ++removals;
    drains += history_of(slot.machine.slot).is_drained ? 1 : 0;
  }
  const Millis scale_down_from = scale_down_from_;
  for (const auto& [id, pods, awaits_completion] : unneeded) {
    const Fleet::NodeSlot& slot = slot_at(id);
    NodeHistory& history = histories_[id];
    const Millis due = std::max(history.unneeded_since + settings_->unneeded_time, scale_down_from);
    if (due > now) {
      scan_at(due);
    } else if (!awaits_completion && staying[slot.pool] > slot.machine.plan->pool->count &&
               removals < settings_->max_removals &&
               (pods.empty() || drains < settings_->max_drains)) {
      --staying[slot.pool];
      ++removals;
      history.is_drained = !pods.empty();
      drains += history.is_drained ? 1 : 0;
      scale_down_from_ = now + settings_->delay_after_delete;
      prompt_scans_ = kPromptScans;
      drain_and_remove(id,
                       {.delay = settings_->delay_after_taint, .poll_period = kEvictionPollPeriod});
    }
  }
}

// The taint steers new pods away from an unneeded node, so that it can empty.
void ClusterAutoscaler::update_soft_taints() {
  int calls_left = settings_->max_soft_taints;
  for (const bool tainted : {false, true}) {
    for (const Fleet::NodeSlot& slot : fleet().slots()) {
      if (slot.state != Fleet::State::kReady || slot.leaving || slot.soft_tainted == tainted ||
          (history_of(slot.machine.slot).unneeded_since != kNever) != tainted)
        continue;
      if (calls_left-- == 0) return;
      fleet().set_soft_tainted(slot.machine.slot, tainted);
    }
  }
}

}  // namespace muster
