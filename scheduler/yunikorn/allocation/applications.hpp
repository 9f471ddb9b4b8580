#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// The state of each of YuniKorn's applications. `save` writes it to Group::details, so that a
// scheduler that starts on a copy of the cluster goes on where this one is.
class Applications {
 public:
  explicit Applications(Cluster& cluster) : cluster_(&cluster) {}

  // Whether the group exists and its state has been loaded.
  [[nodiscard]] bool has(GroupId group) const;
  void load(GroupId group);

  // These two require `has(group)`.
  [[nodiscard]] const ApplicationState& operator[](GroupId group) const {
    return entries_[group].state;
  }
  [[nodiscard]] ApplicationState& edit(GroupId group);

  // Posts each changed group to the inbox.
  void save();

 private:
  struct Entry {
    // Group::sequence, which detects a reused GroupId.
    std::uint64_t sequence = 0;
    bool is_changed = false;
    ApplicationState state;
  };

  Cluster* cluster_;
  IdVector<GroupId, Entry> entries_;
  std::vector<GroupId> changed_;
};

// The state that was last saved or, if none was, what the group's pods show.
[[nodiscard]] ApplicationState saved_state_of(const Cluster& cluster, GroupId group);

// Null if the shim has not seen the pod. Requires: the pod is pending.
[[nodiscard]] const PodBatch* batch_of(const Pod& pod, const ApplicationState& state);

// Whether the core has the pod as an ask. Requires: the pod is pending.
[[nodiscard]] inline bool is_submitted(const Pod& pod, const ApplicationState& state) {
  const PodBatch* batch = batch_of(pod, state);
  return batch != nullptr && batch->is_submitted;
}

}  // namespace muster::yunikorn
