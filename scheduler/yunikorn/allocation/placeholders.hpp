#pragma once

#include <set>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/yunikorn/allocation/applications.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"

namespace muster::yunikorn {

// What becomes of a gang's placeholders once they exist: the job's own pods replace them, or they
// time out.
class Placeholders {
 public:
  Placeholders(Cluster& cluster, Applications& applications, QueueCache& cache,
               NodeChooser& chooser)
      : cluster_(&cluster), applications_(&applications), cache_(&cache), chooser_(&chooser) {}

  // For an application that is new or has changed.
  void advance(GroupId group, Cycle& cycle);
  // For an application of which a placeholder has been given a node.
  void note_allocation(GroupId group, Millis now);
  void time_out(GroupId group, Cycle& cycle);
  void forget(GroupId group);

  [[nodiscard]] const Timers& timers() const { return timers_; }
  // The groups with a pod that cannot use the node of any placeholder, and fits on no other node.
  [[nodiscard]] const std::set<GroupId>& unplaceable() const { return unplaceable_; }

 private:
  void set_timeout(GroupId group, Millis time);
  void replace(GroupId group, const TaskGroupSpec& task_group, Cycle& cycle);
  void bind_in_place_of(PodId placeholder, PodId pod, NodeId node, Cycle& cycle);
  [[nodiscard]] bool can_take_over(PodId pod, PodId placeholder);
  void release(PodId placeholder, Cycle& cycle);

  Cluster* cluster_;
  Applications* applications_;
  QueueCache* cache_;
  NodeChooser* chooser_;
  Timers timers_;
  std::set<GroupId> unplaceable_;
};

// Counts the task group's placeholders that have a node, and those that are pending.
[[nodiscard]] ClassCount placeholders_of(const Group& group, const TaskGroupSpec& task_group);
// Whether the group's pending pods of this class are kept from the nodes, as they are to replace
// placeholders.
[[nodiscard]] bool awaits_placeholders(const Group& group, ClassId cls, const Catalog& catalog);
// Whether the gang still waits for a placeholder that something other than YuniKorn has deleted.
// The shim does not create it again.
[[nodiscard]] bool has_lost_placeholders(const Group& group, const Catalog& catalog);

}  // namespace muster::yunikorn
