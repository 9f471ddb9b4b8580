#include "sim/autoscaling/karpenter/karpenter.hpp"

#include <algorithm>

// Karpenter's timers and provisioning. Its disruption loop is in karpenter_disruption.cpp.
namespace muster {
namespace {

constexpr Millis kBatchIdle = kSecond;
constexpr Millis kLongestBatch = 10 * kSecond;
constexpr Millis kAvoidance = 3 * kMinute;

}  // namespace

Karpenter::Karpenter(World& world, Fleet& fleet, Losses& losses)
    : Autoscaler(world, fleet, losses),
      settings_(&world.scenario().autoscaling.karpenter),
      packer_(*world.compiled),
      avoided_until_(fleet.sizes().size()) {}

void Karpenter::observe(Millis now, const Event& event) {
  const Pod* pod = nullptr;
  if (const auto* bound = std::get_if<event::PodBound>(&event)) pod = &bound->pod;
  if (const auto* released = std::get_if<event::PodReleased>(&event)) pod = &released->pod;
  if (pod != nullptr) last_pod_event_.grown_to(pod->node) = now;
}

const KarpenterPool* Karpenter::spec_of(const Fleet::NodeSlot& slot) const {
  const auto& index = slot.machine.plan->pool->karpenter_pool;
  return index && slot.has_node() ? &settings_->pools[*index] : nullptr;
}

// Nodes that are going no longer count against a NodePool's limits.
Census Karpenter::census() const {
  Census census{fleet().sizes()};
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (slot.is_going() && spec_of(slot) != nullptr && !spec_of(slot)->min_nodes)
      --census.sizes[slot.pool];
  }
  for (const Millis until : avoided_until_)
    census.obtainable.push_back(until > world().now ? 0 : kAnyNumber);
  return census;
}

bool Karpenter::may_make_room(Millis quiet_for) const {
  const auto is_limited = [&](const KarpenterPool& pool) {
    return !pool.min_nodes && (!pool.limits.empty() || pool.max_nodes != kAnyNumber) &&
           pool.consolidate_after != kNever && quiet_for <= pool.consolidate_after + kPatience;
  };
  return polls_at_ != kNever && std::ranges::any_of(settings_->pools, is_limited);
}

Millis Karpenter::shielded_until(PodId pod) const {
  const Labels& annotations = world().cluster.class_of(pod).pod->annotations;
  const auto shield = annotations.find(kDoNotDisrupt);
  if (shield == annotations.end()) return 0;
  if (shield->second == "true") return kNever;
  const auto length = parse_duration(shield->second);
  return length ? world().cluster[pod].bound_at + *length : 0;
}

Demand Karpenter::displaced_pods() const {
  Demand displaced;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (spec_of(slot) == nullptr || !slot.is_going() || slot.node == kNo<NodeId>) continue;
    for (const PodId pod : pods_to_move(slot.node)) {
      if (shielded_until(pod) <= world().now) ++displaced[world().cluster[pod].cls];
    }
  }
  return displaced;
}

// A batch closes a second after its last new pod.
void Karpenter::react() {
  std::erase_if(handovers_, [&](const Handover& each) { return advance(each); });
  const Millis now = world().now;
  const Cluster& cluster = world().cluster;
  const bool new_pods =
      std::exchange(last_pod_seen_, cluster.pods_created()) < cluster.pods_created();
  if (cluster.pending_count() > 0 ||
      std::ranges::any_of(fleet().slots(), &Fleet::NodeSlot::is_going)) {
    if (new_pods || !batch_opened_) {
      batch_opened_ = batch_opened_.value_or(now);
      provisions_at_ = std::min(now + kBatchIdle, *batch_opened_ + kLongestBatch);
    }
    wake_at(provisions_at_);
  }
  poll_at(now);
}

void Karpenter::act() {
  expire();
  if (world().now >= provisions_at_) provision();
  if (world().now >= polls_at_) poll();
  wake_at(std::min(provisions_at_, polls_at_));
}

std::vector<std::size_t> Karpenter::wishes(const Demand& demand, ClusterSnapshot& snapshot,
                                           const Census& census) const {
  std::vector<std::size_t> pools;
  for (const Claim& claim : packer_.pack(demand, snapshot, census))
    pools.push_back(claim.options.front());
  return pools;
}

void Karpenter::provision() {
  batch_opened_.reset();
  provisions_at_ = kNever;
  Demand homeless;
  ClusterSnapshot snapshot = survey(homeless, displaced_pods());
  if (homeless.empty()) return;
  for (const Claim& claim : packer_.pack(homeless, snapshot, census())) {
    if (!launch(claim)) provisions_at_ = world().now + kBatchIdle;
  }
  for (const Millis until : avoided_until_) {
    if (until > world().now) provisions_at_ = std::min(provisions_at_, until);
  }
}

// One request is for one capacity type, so on demand gets its turn in the next batch.
std::optional<NodeSlotId> Karpenter::launch(const Claim& claim) {
  const std::vector<PoolPlan>& pools = world().compiled->pools();
  for (const std::size_t pool : claim.options) {
    if (pools[pool].spot != pools[claim.options.front()].spot) break;
    if (avoided_until_[pool] > world().now) continue;
    if (const auto slot = fleet().grow(pool)) return slot;
    avoided_until_[pool] = world().now + kAvoidance;
  }
  return std::nullopt;
}

// Expiry heeds no budget, and waits for no replacement.
void Karpenter::expire() {
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    const KarpenterPool* spec = spec_of(slot);
    if (spec == nullptr || spec->expire_after == kNever || slot.leaving) continue;
    const Millis expiry = slot.machine.launched + spec->expire_after;
    if (expiry > world().now) {
      wake_at(expiry);
    } else {
      const Millis grace = spec->termination_grace;
      dismiss(slot.machine.slot, grace == kNever ? kNever : world().now + grace);
    }
  }
}

}  // namespace muster
