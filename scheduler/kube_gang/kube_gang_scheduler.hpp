#pragma once

#include "scheduler/kube/gang_scheduler.hpp"

namespace muster::kube_gang {

// kube-scheduler 1.36 with the gates GenericWorkload and GangScheduling. A gang is tried in one
// cycle, and holds nothing unless it reaches its minimum.
class KubeGangScheduler final : public kube::GangScheduler {
 public:
  using GangScheduler::GangScheduler;

 private:
  AttemptResult attempt(GroupId group, Cycle& cycle) override;
};

}  // namespace muster::kube_gang
