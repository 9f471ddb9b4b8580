#pragma once

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/yunikorn/allocation/applications.hpp"

namespace muster::yunikorn {

// YuniKorn's shim, which takes each application one step further at each interval. The first step
// submits the application to the core, the second creates its placeholders, and each later one
// submits its new pods.
//
// The group's phase is the shim's state: Pending until the second step, Inqueue while only
// placeholders are submitted, and Running once the job's own pods are.
class Shim {
 public:
  Shim(Cluster& cluster, Applications& applications)
      : cluster_(&cluster), applications_(&applications) {}

  // For an application that is new, has changed, or whose timer has expired.
  void advance(GroupId group, Millis now, Cycle& cycle);
  void forget(GroupId group) { timers_.set(group, kNever); }

  // Each application's next step.
  [[nodiscard]] const Timers& timers() const { return timers_; }

 private:
  void note_emptiness(GroupId group, Millis now);
  void note_new_pods(GroupId group, Millis now, bool is_dumped);
  void drop_spent_batches(GroupId group);
  void start(GroupId group, Cycle& cycle);
  // The batches that the phase newly lets through go at `step`.
  void submit_batches(GroupId group, Millis now, Millis step);

  Cluster* cluster_;
  Applications* applications_;
  Timers timers_;
};

}  // namespace muster::yunikorn
