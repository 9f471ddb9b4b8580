#pragma once

#include <vector>

#include "scheduler/core/state/pod_state.hpp"

namespace muster {

// The pod and group events that one scheduler has not yet read, like an informer's work queue.
class Inbox {
 public:
  // For a new pod that belongs to no group.
  void post(PodRef pod) { pods_.push_back(pod); }

  // For a group that was created, changed or removed. Each group is listed once.
  void post(GroupId group) {
    char& listed = listed_.grown_to(group);
    if (listed == 0) groups_.push_back(group);
    listed = 1;
  }

  [[nodiscard]] bool empty() const { return pods_.empty() && groups_.empty(); }
  [[nodiscard]] const std::vector<GroupId>& groups() const { return groups_; }

  // Each of these empties its list. `read` must not call `post`.
  template <typename Read>
  void read_pods(Read read) {
    for (const PodRef pod : pods_) read(pod);
    pods_.clear();
  }

  template <typename Read>
  void read_groups(Read read) {
    for (const GroupId group : groups_) {
      listed_[group] = 0;
      read(group);
    }
    groups_.clear();
  }

 private:
  std::vector<PodRef> pods_;
  std::vector<GroupId> groups_;
  IdVector<GroupId, char> listed_;
};

}  // namespace muster
