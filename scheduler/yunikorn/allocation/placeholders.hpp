#pragma once

#include <set>
#include <utility>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// Takes a gang through its stages. Its group is Pending until its placeholders are created, Inqueue
// until they all have nodes, and then Running, when its own pods take their places.
class Placeholders {
 public:
  Placeholders(Cluster& cluster, NodeChooser& chooser) : cluster_(&cluster), chooser_(&chooser) {}

  // For an application that is new or has changed.
  void advance(GroupId group, Cycle& cycle);
  void forget(GroupId group);
  // Handles the group's placeholder timeout.
  void time_out(GroupId group, Cycle& cycle);

  // Whether a placeholder has freed room since the last call. A placeholder that is replaced by a
  // pod of the same size on the same node frees none.
  [[nodiscard]] bool take_freed_room() { return std::exchange(freed_room_, false); }
  [[nodiscard]] const Timers& timers() const { return timers_; }
  // The groups with a pod that cannot use the node of any placeholder, and fits on no other node.
  [[nodiscard]] const std::set<GroupId>& unplaceable() const { return unplaceable_; }

 private:
  void create(GroupId group, Cycle& cycle);
  void replace(GroupId group, const TaskGroupSpec& task_group, Cycle& cycle);
  [[nodiscard]] bool can_take_over(PodId pod, PodId placeholder);
  void release(PodId placeholder, Cycle& cycle);

  Cluster* cluster_;
  NodeChooser* chooser_;
  Timers timers_;
  std::set<GroupId> unplaceable_;
  bool freed_room_ = false;
};

// Whether the group's pending pods of this class are tried on the nodes. If not, they wait for
// placeholders.
[[nodiscard]] bool is_asked_for(const Group& group, ClassId cls, const Catalog& catalog);
// A placeholder that is lost is not created again, so the gang can only wait for its timeout.
[[nodiscard]] bool has_lost_placeholders(const Group& group, const Catalog& catalog);

}  // namespace muster::yunikorn
