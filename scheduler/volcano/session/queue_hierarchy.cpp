// The part of Queues that the capacity plugin's enableHierarchy adds.

#include <algorithm>

#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/session/queues.hpp"

namespace muster::volcano {

// In a hierarchy the limits and shares come of the queues' specs, and not of the cluster's size.
void Queues::build_tree() {
  const SchedulerSettings& settings = cluster_->catalog().settings();
  const std::vector<Queue>& queues = queues_in(settings);
  // The scheduler creates root if it is missing.
  static const Queue implied_root{.name = std::string(kRootQueue)};
  if (find_queue(settings, kRootQueue) == nullptr) add_queue(implied_root);
  for (const QueueId id : states_.ids()) {
    if (states_[id].queue->name == kRootQueue) root_ = id;
  }
  IdVector<QueueId, Floats> children_guaranteed;
  std::vector<QueueId> top_down;
  for (const QueueId id : states_.ids()) {
    children_guaranteed.add(Floats::Zero(unit_.size()));
    if (id != root_) top_down.push_back(id);
  }
  for (const QueueId id : top_down) {
    State& state = states_[id];
    state.path = {root_};
    const std::vector<const Queue*> upward = path_of(*state.queue, settings);
    for (const Queue* each : upward | std::views::reverse) {
      if (each->name != kRootQueue)
        state.path.push_back(static_cast<QueueId>(each - queues.data()));
    }
    const QueueId parent = state.path.end()[-2];
    states_[parent].has_children = true;
    children_guaranteed[parent] += state.attr.guarantee;
  }
  // If root has a capability, it allows nothing of the resources that this leaves out.
  State& root = states_[root_];
  root.capability = floats(root.queue->capability);
  root.capability[kPods] = 0;
  root_is_unlimited_ = (root.capability < kTolerance).all();
  if (root_is_unlimited_) root.capability = kUnlimited;
  root.attr.limit = root.capability;
  root.attr.deserved = root.stated_share;
  std::ranges::stable_sort(top_down, {}, [&](QueueId id) { return states_[id].path.size(); });
  for (const QueueId id : top_down) {
    State& state = states_[id];
    const QueueId parent = state.path.end()[-2];
    state.capability =
        (state.capability == kUnlimited).select(states_[parent].capability, state.capability);
    const Floats left = (states_[parent].attr.limit - children_guaranteed[parent]).max(0);
    state.attr.limit = (left + state.attr.guarantee).min(state.capability);
    state.attr.deserved = state.stated_share.max(state.attr.guarantee);
  }
}

void Queues::open_tree() {
  parent_with_jobs_ = nullptr;
  for (State& state : states_) {
    if (state.has_children) state.allocated = state.committed = Floats::Zero(unit_.size());
  }
  for (const QueueId id : active_) {
    const State& state = states_[id];
    if (state.has_children) {
      parent_with_jobs_ = state.queue;
      continue;
    }
    for (const QueueId ancestor : std::span(state.path).first(state.path.size() - 1)) {
      states_[ancestor].allocated += state.allocated;
      states_[ancestor].committed += state.committed;
    }
  }
  for (const QueueId id : states_.ids()) {
    if (states_[id].has_children) states_[id].share_at_open = share(id);
  }
  // An unlimited root still allows only the extended resources that some node has.
  for (ResourceId resource = 0; root_is_unlimited_ && resource < unit_.size(); ++resource) {
    if (resource > kMemory)
      states_[root_].attr.limit[resource] = total_[resource] > 0 ? kUnlimited : 0;
  }
}

std::size_t Queues::common_ancestors(QueueId first, QueueId second) const {
  const std::vector<QueueId>& one = states_[first].path;
  const std::vector<QueueId>& other = states_[second].path;
  const auto end = std::mismatch(one.begin(), one.end() - 1, other.begin(), other.end() - 1).first;
  return static_cast<std::size_t>(end - one.begin());
}

std::vector<QueueId> Queues::near_ancestors(QueueId queue) const {
  std::vector<QueueId> ancestors;
  for (const QueueId id : states_[queue].path | std::views::reverse | std::views::drop(1)) {
    if (id != root_ && std::ssize(ancestors) < config_->ancestor_reclaim_level)
      ancestors.push_back(id);
  }
  return ancestors;
}

}  // namespace muster::volcano
