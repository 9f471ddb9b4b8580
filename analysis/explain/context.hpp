#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "sim/engine/world.hpp"

namespace muster {

class ExplainedCluster;
struct DumpedJob;

// A job or pod that is asked about, which is called the subject, in the cluster at the time in
// question.
class ExplainContext {
 public:
  // The subject's pods of one role that have no node.
  struct UnplacedPods {
    const RolePlan* role;
    int pods;
  };

  // `dumped` is null unless the job is among the inputs.
  ExplainContext(const ExplainedCluster& cluster, JobId job, const DumpedJob* dumped,
                 std::optional<PodId> pod = std::nullopt);

  [[nodiscard]] const ExplainedCluster& explained() const { return *explained_; }
  [[nodiscard]] const CompiledScenario& compiled() const { return *world_->compiled; }
  [[nodiscard]] const RunState& world() const { return *world_; }
  [[nodiscard]] JobId job_id() const { return job_; }
  [[nodiscard]] const Job& job() const { return world().jobs[job_]; }
  [[nodiscard]] const DumpedJob* dumped() const { return dumped_; }
  // The group of that spec that the job has now, or kNo.
  [[nodiscard]] GroupId group_for(GroupSpecId spec) const;
  // Set if the question is about one pod.
  [[nodiscard]] std::optional<PodId> pod() const { return pod_; }
  // The plan's roles, with the pod classes that the job's admitter has chosen for them.
  [[nodiscard]] const std::vector<RolePlan>& roles() const { return roles_; }
  // The classes that the role's pods can have when they reach a scheduler. There are several while
  // an admitter has yet to choose.
  [[nodiscard]] std::vector<ClassId> classes_of(const RolePlan& role) const;

  // The job's pods that its controller has yet to create, in order.
  [[nodiscard]] const std::vector<PodOwner>& uncreated() const { return uncreated_; }
  // The subject's pods that have no node, created or not. For a pod outside any gang, only that
  // pod. Roles that schedule alike count as one.
  [[nodiscard]] std::vector<UnplacedPods> unplaced_pods() const;
  // The first `count` of those pods.
  [[nodiscard]] std::vector<UnplacedPods> first_unplaced_pods(int count) const;
  // How many more pods must be placed for the subject to have all that it asks for.
  [[nodiscard]] int shortfall() const;
  // How many more pods the job's gang scheduler needs before it binds any.
  [[nodiscard]] int gang_shortfall() const;
  // Adds up pods by role, as unplaced_pods does. `pods` has a count for each of roles().
  [[nodiscard]] std::vector<UnplacedPods> by_role(const std::vector<int>& pods) const;

 private:
  void add_uncreated();
  [[nodiscard]] bool concerns_one_pod() const;

  const ExplainedCluster* explained_;
  const RunState* world_;
  JobId job_;
  const DumpedJob* dumped_;
  std::optional<PodId> pod_;
  std::vector<RolePlan> roles_;
  std::vector<PodOwner> uncreated_;
};

// "its executor pods", or "its pods" for a role that has no name of its own.
[[nodiscard]] std::string pods_of_role(const std::string& role);

// An amount in the scheduler's units, with memory rounded down to Mi.
[[nodiscard]] std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                      double amount);
[[nodiscard]] inline std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                             std::integral auto amount) {
  return amount_text(resources, resource, static_cast<double>(amount));
}
[[nodiscard]] inline std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                             Int128 amount) {
  return amount_text(resources, resource, static_cast<double>(amount));
}

}  // namespace muster
