#pragma once

#include "scheduler/core/group_binding.hpp"
#include "scheduler/kube/gang_scheduler.hpp"

namespace muster::kube_gang {

// kube-scheduler 1.36 with the gates GenericWorkload and GangScheduling. A gang is tried in one
// cycle, and holds nothing unless it reaches its minimum.
class KubeGangScheduler final : public kube::GangScheduler {
 public:
  using GangScheduler::GangScheduler;

 private:
  Answer attempt(GroupId group, Cycle& cycle) override;
};

[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

[[nodiscard]] std::string_view assumption(const SchedulerSettings& settings);

// By class, the pods of gangs that lack some of their minimum, and so never enter the queue.
[[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id);

}  // namespace muster::kube_gang
