#include "scheduler/yunikorn/allocation/applications.hpp"

#include <algorithm>
#include <any>
#include <utility>

namespace muster::yunikorn {

bool Applications::has(GroupId group) const {
  return (*cluster_)[group].exists() && index_of(group) < entries_.size() &&
         entries_[group].sequence == (*cluster_)[group].sequence;
}

void Applications::load(GroupId group) {
  entries_.grown_to(group) = {.sequence = (*cluster_)[group].sequence,
                              .state = saved_state_of(*cluster_, group)};
}

ApplicationState& Applications::edit(GroupId group) {
  Entry& entry = entries_[group];
  if (!std::exchange(entry.is_changed, true)) changed_.push_back(group);
  return entry.state;
}

void Applications::save() {
  for (const GroupId group : changed_) {
    if (std::exchange(entries_[group].is_changed, false) && has(group))
      cluster_->set_details(group, entries_[group].state);
  }
  changed_.clear();
}

ApplicationState saved_state_of(const Cluster& cluster, GroupId id) {
  const Group& group = cluster[id];
  if (const auto* saved = std::any_cast<ApplicationState>(&group.details)) return *saved;
  ApplicationState state;
  for (const PodId pod : group.pods) {
    const bool has_node = cluster[pod].node != kNo<NodeId>;
    state.has_begun |= has_node;
    if (cluster.class_of(pod).is_placeholder) continue;
    state.is_running |= has_node;
    if (state.originator == 0) state.originator = cluster[pod].sequence;
  }
  return state;
}

const PodBatch* batch_of(const Pod& pod, const ApplicationState& state) {
  const auto batch =
      std::ranges::lower_bound(state.batches, pod.sequence, {}, &PodBatch::last_sequence);
  return batch == state.batches.end() ? nullptr : &*batch;
}

}  // namespace muster::yunikorn
