// Cluster Autoscaler's loop and its scale-ups.

#include "sim/autoscaling/cluster_autoscaler/cluster_autoscaler.hpp"

#include <algorithm>
#include <utility>
#include "base/time.hpp"
#include "sim/autoscaling/cluster_autoscaler/scale_up_delay.hpp"
#include "sim/autoscaling/cluster_autoscaler/scale_up_option.hpp"

namespace muster {
namespace {

// A scan takes time, so new pods cannot start scans more often than this.
constexpr Millis kScanLength = kSecond;

}  // namespace

ClusterAutoscaler::ClusterAutoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses)
    : Autoscaler(world, fleet, losses),
      settings_(&world.scenario().autoscaling.cluster_autoscaler),
      ages_(world),
      backoffs_(fleet.sizes().size()) {}

void ClusterAutoscaler::observe(Millis /*now*/, const Event& event) {
  const auto* bound = std::get_if<event::PodBound>(&event);
  if (bound != nullptr && bound->pod.sequence > last_pod_seen_) ++new_pods_bound_;
}

bool ClusterAutoscaler::may_make_room(Millis quiet_for) const {
  const Millis slowest =
      settings_->unneeded_time + settings_->delay_after_add + settings_->unremovable_recheck;
  const auto will_go = [&](const Fleet::NodeSlot& slot) {
    if (!slot.has_node() || slot.machine.slot >= histories_.size()) return false;
    const NodeHistory& history = histories_[slot.machine.slot];
    return slot.leaving || history.unneeded_since != kNever ||
           history.unremovable_until > world().now;
  };
  return settings_->max_nodes_total != kAnyNumber && quiet_for <= slowest + kScaleDownMargin &&
         (cluster_changed_ || std::ranges::any_of(fleet().slots(), will_go));
}

void ClusterAutoscaler::react() {
  cluster_changed_ = true;
  ages_.note_new_pods();
  const std::uint64_t created = world().cluster.pods_created();
  const std::uint64_t older =
      std::exchange(last_pod_seen_, created) + std::exchange(new_pods_bound_, 0);
  if (created > older && settings_->frequent_loops &&
      next_scan_for_new_pods_ < world().now + kScanLength) {
    const Millis time = std::max(world().now, next_scan_for_new_pods_);
    // A job's first pod starts the scan before the others are marked unschedulable. That matters
    // only if older pods are waiting, whose scale-up is then chosen without the others.
    if (time == world().now && created > older + 1 &&
        std::cmp_greater(world().cluster.pending_count(), created - older))
      first_new_pod_ = older + 1;
    next_scan_for_new_pods_ = time + kScanLength;
    next_scan_ = std::min(next_scan_, time);
  }
  scan_at(world().now);
}

void ClusterAutoscaler::scan_at(Millis time) {
  next_scan_ = std::min(next_scan_, next_tick(last_scan_, settings_->scan_interval, time));
  wake_at(next_scan_);
}

void ClusterAutoscaler::act() {
  if (world().now >= next_scan_) scan();
  wake_at(next_scan_);
}

void ClusterAutoscaler::scan() {
  const Millis now = world().now;
  cluster_changed_ = false;
  last_scan_ = now;
  next_scan_ = kNever;
  ++scans_;
  Demand unschedulable;
  ClusterSnapshot snapshot = take_snapshot(unschedulable, first_new_pod_);
  if (std::exchange(first_new_pod_, std::nullopt)) next_scan_ = now;
  const std::vector<UnschedulablePod> pods = pods_to_help(unschedulable, snapshot);
  const bool waits = !pods.empty() && settings_->bypassed_schedulers.empty() &&
                     std::cmp_less(world().cluster.nodes().count(), settings_->max_nodes_total) &&
                     are_all_new(pods, world().cluster.catalog(), now);
  if (waits) {
    scan_at(now);
  } else if (!pods.empty()) {
    scale_up(pods, snapshot);
  }
  if (settings_->scales_down) {
    snapshot.close_upcoming_nodes();
    const std::vector<Candidate> unneeded = unneeded_nodes(snapshot);
    if (!waits) scale_down(unneeded);
    update_soft_taints();
  }
  if (prompt_scans_ > 0 && settings_->frequent_loops) {
    --prompt_scans_;
    next_scan_ = now;
  }
}

std::vector<UnschedulablePod> ClusterAutoscaler::pods_to_help(const Demand& unschedulable,
                                                              ClusterSnapshot& snapshot) {
  const Cluster& cluster = world().cluster;
  std::vector<UnschedulablePod> pods = ages_.pods_of(unschedulable);
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (!slot.leaving || slot.node == kNo<NodeId>) continue;
    snapshot.vacate(slot.node);
    for (const PodId pod : pods_to_move(slot.node)) {
      if (cluster.class_of(pod).priority >= settings_->expendable_pods_priority_cutoff)
        pods.push_back({cluster[pod].cls, cluster[pod].bound_at});
    }
  }
  const ClusterSnapshot::Mark mark = snapshot.mark();
  const bool is_mixed = std::ranges::any_of(
      pods, [&](const UnschedulablePod& pod) { return pod.cls != pods.front().cls; });
  pods = filter_out_schedulable(std::move(pods), snapshot,
                                world().random.branch("packing").branch(scans_));
  // The next scan packs the booting nodes in another order, and may find that they are too few.
  if (is_mixed && std::ranges::any_of(snapshot.indices_used_since(mark), [&](std::size_t index) {
        return index >= snapshot.first_upcoming_index();
      }))
    scan_at(world().now);
  std::erase_if(pods, [&](const UnschedulablePod& pod) {
    const Millis helped_from =
        pod.created + scale_up_delay_of(*cluster.catalog()[pod.cls].pod, *settings_);
    if (helped_from > world().now) scan_at(helped_from);
    return helped_from > world().now;
  });
  return pods;
}

std::vector<std::size_t> ClusterAutoscaler::pools_to_grow(const Demand& demand,
                                                          ClusterSnapshot& snapshot,
                                                          const NodeCounts& node_counts) const {
  const auto best = best_scale_up_option(demand, snapshot, node_counts, *world().compiled,
                                         world().random.branch("expander").branch(scale_ups_));
  return best ? std::vector(best->nodes, best->pool) : std::vector<std::size_t>();
}

NodeCounts ClusterAutoscaler::launch_counts() {
  NodeCounts counts = node_counts();
  for (std::size_t pool = 0; pool < backoffs_.size(); ++pool) {
    if (backoffs_[pool].until > world().now) counts.scarce[pool] = 0;
  }
  return counts;
}

std::optional<Refusal> ClusterAutoscaler::obstacle_to_launch(ClassId cls,
                                                             const NodeCounts& counts) const {
  const bool is_full = counts.total() >= settings_->max_nodes_total;
  std::optional<Refusal> obstacle;
  for (std::size_t index = 0; index < backoffs_.size(); ++index) {
    const NodePool& pool = *world().compiled->pools()[index].pool;
    if (!pool.max || !fits_pool(cls, index)) continue;
    if (is_full || counts.size(index) >= *pool.max) {
      obstacle = Refusal{Reason::kAutoscalerLimit};
    } else if (counts.obtainable(index) > 0) {
      return Refusal{};
    } else if (!obstacle) {
      obstacle = Refusal{Reason::kNoCapacity};
    }
  }
  return obstacle;
}

Millis ClusterAutoscaler::scale_up_delay(const PodClass& cls) const {
  return settings_->scan_interval + scale_up_delay_of(*cls.pod, *settings_);
}

void ClusterAutoscaler::scale_up(std::span<const UnschedulablePod> pods,
                                 ClusterSnapshot& snapshot) {
  const NodeCounts counts = launch_counts();
  for (const auto& [pool, nodes] : counts.scarce) scan_at(backoffs_[pool].until);
  Demand demand;
  for (const UnschedulablePod& pod : pods) ++demand[pod.cls];
  const std::vector<std::size_t> pools = pools_to_grow(demand, snapshot, counts);
  if (pools.empty()) return;
  ++scale_ups_;
  scale_down_from_ = std::max(scale_down_from_, world().now + settings_->delay_after_add);
  cluster_changed_ = true;
  scan_at(world().now);
  for (const std::size_t pool : pools) {
    if (fleet().grow(pool)) continue;
    back_off(pool);
    return;
  }
  prompt_scans_ = kPromptScans;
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

}  // namespace muster
