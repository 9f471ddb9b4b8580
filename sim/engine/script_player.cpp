#include "sim/engine/script_player.hpp"

#include <algorithm>

namespace muster {

void ScriptPlayer::start() {
  const std::vector<ScriptedEvent>& events = world_->scenario().events;
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    world_->events.schedule(events[index].time, EventKind::kScript, index);
  }
}

void ScriptPlayer::play(std::size_t index) {
  const ScriptedEvent& event = world_->scenario().events[index];
  if (event.action == ScriptedEvent::Action::kResize) {
    resize(event);
    return;
  }
  for (const NodeSlotId slot : fleet_->slots_matching(event.nodes)) apply(event, slot);
}

void ScriptPlayer::apply(const ScriptedEvent& event, NodeSlotId slot) {
  using enum ScriptedEvent::Action;
  const NodeId node = fleet_->node_in(slot);
  const bool ready = node != kNo<NodeId>;
  if (event.action == kLose) {
    if (ready) losses_->remove_all_on(node, PodEnding::kInterrupted);
    fleet_->lose(slot, event.outage);
    return;
  }
  fleet_->edit(slot, [&](NodeKind& kind) {
    if (event.action == kDrain || event.action == kUncordon) kind.cordoned = event.action == kDrain;
    std::erase_if(kind.taints, [&](const Taint& taint) {
      return taint.key == event.taint.key &&
             (event.action == kUntaint || taint.effect == event.taint.effect);
    });
    if (event.action == kTaint) kind.taints.push_back(event.taint);
  });
  if (ready && event.action == kDrain)
    losses_->evict(losses_->evictable_on(node), PodEnding::kEvicted);
  if (ready) kubelet_->check_taints(node);
}

// A pool shrinks by its newest node slots, whatever runs on them.
void ScriptPlayer::resize(const ScriptedEvent& event) {
  const std::vector<NodePool>& pools = world_->scenario().pools;
  auto pool = static_cast<std::size_t>(std::ranges::find(pools, event.nodes.pool, &NodePool::name) -
                                       pools.begin());
  std::vector<NodeSlotId> slots = fleet_->slots_matching(event.nodes);
  for (auto count = std::ssize(slots); count < event.count; ++count) {
    // A pool with a topology fills its racks in order, and never has more nodes than those hold.
    while (pools[pool].topology && fleet_->sizes()[pool] == pools[pool].count) ++pool;
    fleet_->add_slot(pool);
  }
  for (; std::ssize(slots) > event.count; slots.pop_back()) {
    const NodeId node = fleet_->node_in(slots.back());
    if (node != kNo<NodeId>) losses_->remove_all_on(node, PodEnding::kEvicted);
    fleet_->retire(slots.back());
  }
}

}  // namespace muster
